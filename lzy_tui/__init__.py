"""A hyperparameter tuner for any training program, in your terminal."""
