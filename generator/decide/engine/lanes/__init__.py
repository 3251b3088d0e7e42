"""Runs a program without arrays on a *group* of neighbouring points at once, one in each lane of some vectors.

The points of a group agree in their leading parameters, so what depends on those alone is computed once.
`divergence` finds what that is, `body` compiles the rest, `module` feeds and logs it, and `shape` says when it pays.
"""
