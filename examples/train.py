"""What `intbayes train` does, as a script: python examples/train.py readings.csv model.ib"""

import sys

import intbayes_host

data, output = sys.argv[1:]
table = intbayes_host.read_table([data])
training = intbayes_host.train(table)
training.model.save(output)

score = training.evaluation
print(f"Scored on {score.method}")
print(f"Accuracy {score.accuracy:.1%}; integers agree with floats on {score.agreement:.2%}")
for label, counts in zip(score.true_labels, score.confusion, strict=True):
    print(counts, label)
print(f"Saved {len(training.model.data):,} bytes to {output}")
