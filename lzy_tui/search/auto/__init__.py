"""`auto`: annealing guided by a model of the scores, the curves and the costs."""
