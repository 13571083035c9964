"""Trials on many machines, through Dask.

    engine        runner    posts jobs at the desk, a folder in the study, and never imports Dask
    hub           detached  Dask's scheduler and client, the fleet of workers, a mirror for each running trial
    Dask worker   station   a LocalRunner with the usual keepers

A trial lives as long as its worker and the hub do, so an engine may come and go.
"""
