from tests.chaos import Chaos


def test_no_fault_loses_a_result_repeats_a_trial_or_leaves_an_orphan(lab):
    chaos = Chaos(lab, seed=1, strategy="random")
    chaos.run(14)
    results, problems = chaos.finish()
    assert results > 4 and problems == {"lost": [], "wrong": [], "run twice": [], "orphans": []}
