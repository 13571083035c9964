"""A small convolutional network on handwritten digits: an ordinary script, which knows nothing of any tuner."""

import argparse

import torch
from sklearn.datasets import load_digits
from torch import nn
from torch.utils.data import DataLoader, TensorDataset
from tqdm import tqdm

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--lr", type=float, default=0.01)
parser.add_argument("--batch-size", type=int, default=64)
parser.add_argument("--channels", type=int, default=16)
parser.add_argument("--dropout", type=float, default=0.1)
parser.add_argument("--optimizer", choices=["SGD", "AdamW"], default="AdamW")
parser.add_argument("--epochs", type=int, default=12)
args = parser.parse_args()

torch.manual_seed(0)
device = "cuda" if torch.cuda.is_available() else "cpu"
digits = load_digits()
images = torch.tensor(digits.images / 16, dtype=torch.float32, device=device).unsqueeze(1)
labels = torch.tensor(digits.target, device=device)
loader = DataLoader(TensorDataset(images[:1200], labels[:1200]), args.batch_size, shuffle=True)
model = nn.Sequential(
    nn.Conv2d(1, args.channels, 3),
    nn.ReLU(),
    nn.Conv2d(args.channels, args.channels, 3),
    nn.ReLU(),
    nn.Flatten(),
    nn.Dropout(args.dropout),
    nn.Linear(args.channels * 16, 10),
).to(device)
optimizer = getattr(torch.optim, args.optimizer)(model.parameters(), lr=args.lr)

for epoch in range(1, args.epochs + 1):
    model.train()
    for batch, targets in (bar := tqdm(loader, desc=f"epoch {epoch}", leave=False)):
        loss = nn.functional.cross_entropy(model(batch), targets)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        bar.set_postfix(loss=f"{loss.item():.3f}", refresh=False)
    model.eval()
    with torch.no_grad():
        accuracy = (model(images[1200:]).argmax(1) == labels[1200:]).float().mean().item()
    print(f"Epoch {epoch}: validation accuracy {100 * accuracy:.2f}%")
