"""Run every benchmark: python -m benchmarks [DATA_DIRECTORY]"""

from benchmarks import (
    automatic_size,
    c45,
    concurrent_users,
    fitting,
    handout,
    optimal,
    pages,
    proxy,
    reading,
    segments,
    steps,
)
from benchmarks.harness import parse_data_directory

data_directory = parse_data_directory(__doc__)
for module in (fitting, automatic_size, c45, optimal, reading, handout, segments, pages, steps):
    module.run_benchmark(data_directory)
concurrent_users.run_benchmark()
proxy.run_benchmark()
