"""The loop that joins the study, the search and the processes."""
