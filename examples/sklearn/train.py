"""A support vector machine on handwritten digits. It reads a config file and prints the score marker."""

import sys
from pathlib import Path

from sklearn.datasets import load_digits
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

config = dict(line.split(" = ", 1) for line in Path(sys.argv[1]).read_text().splitlines())
images, labels = load_digits(return_X_y=True)
model = SVC(C=float(config["C"]), kernel=config["kernel"], gamma=float(config["gamma"]), degree=int(config["degree"]))
print(f"training {model}")
print(f"laozhongyi_{cross_val_score(model, images / 16, labels, cv=5).mean():.5f}")
