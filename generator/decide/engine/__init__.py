"""The fast engine: runs many programs over a whole domain, as WebAssembly.

`compiler` turns each program into one function, `kernel.wat` and `arrays.wat` hold what they share, `machine` runs
them on one chunk of points, and `sweep` spreads the chunks over the cores.
"""
