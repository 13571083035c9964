"""Three kinds of model on handwritten digits, scored alike:  train.py MODEL CONFIG"""

import ast
import sys
import warnings
from pathlib import Path

from sklearn.datasets import load_digits
from sklearn.model_selection import cross_val_score

kind, config = sys.argv[1:]
if kind == "boosting":
    from sklearn.ensemble import HistGradientBoostingClassifier as Model
elif kind == "forest":
    from sklearn.ensemble import RandomForestClassifier as Model
else:
    from sklearn.neural_network import MLPClassifier as Model

lines = (line.split(" = ", 1) for line in Path(config).read_text().splitlines())
model = Model(random_state=0, **{name: ast.literal_eval(value) for name, value in lines})
images, labels = load_digits(return_X_y=True)
warnings.simplefilter("ignore")  # that a short training has not converged is what its score says
print(f"training {model}")
print(f"laozhongyi_{cross_val_score(model, images / 16, labels, cv=3).mean():.5f}")
