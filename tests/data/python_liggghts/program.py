"""A program for LIGGGHTS's Python class, which writes what its calls return to answers.json.

tools/liggghts-python-reference runs it on LIGGGHTS. It makes no call whose result is undefined there.
"""
import ctypes
import json

from liggghts import liggghts

lmp = liggghts(cmdargs=["-screen", "none", "-var", "drop", "-0.5", "-nocite"])
answers = {}


def by_id(values):
    """The local particles are in no fixed order."""
    ids = lmp.extract_atom("id", 0)
    return [values[i] for i in sorted(range(lmp.extract_global("nlocal", 0)), key=lambda i: ids[i])]


def per_atom(columns=None):
    return lambda values: [row[:columns] for row in by_id(values)] if columns else by_id(values)


def table(rows, columns):
    return lambda values: [values[i][:columns] for i in range(rows)]


def first(count):
    return lambda values: values[:count]


def ask(stage, method, *arguments, read=lambda value: value):
    result = getattr(lmp, method)(*arguments)
    answers[f"{stage}: {method}{arguments}"] = None if result is None else read(result)


def ask_clock(stage):
    ask(stage, "extract_global", "ntimestep", 0)
    ask(stage, "extract_global", "atime", 1)
    ask(stage, "extract_global", "dt", 1)


def ask_globals(stage):
    ask(stage, "get_natoms")
    ask_clock(stage)
    for name in ("natoms", "nlocal", "firststep", "ntypes", "unknown"):
        ask(stage, "extract_global", name, 0)
    for name in (kind + axis + end for kind in ("box", "sub") for axis in "xyz" for end in ("lo", "hi")):
        ask(stage, "extract_global", name, 1)


def ask_atoms(stage):
    for name in ("natoms", "nlocal"):
        ask(stage, "extract_atom", name, 0, read=first(1))
    for name in ("id", "type", "mask", "image"):
        ask(stage, "extract_atom", name, 0, read=per_atom())
        ask(stage, "gather_atoms", name, 0, 1, read=list)
    for name in ("radius", "rmass", "density"):
        ask(stage, "extract_atom", name, 2, read=per_atom())
        ask(stage, "gather_atoms", name, 1, 1, read=list)
    for name in ("x", "v", "f", "omega", "torque"):
        ask(stage, "extract_atom", name, 3, read=per_atom(3))
        ask(stage, "gather_atoms", name, 1, 3, read=list)
    ask(stage, "gather_atoms", "x", 1, 2, read=list)
    for name in ("mass", "volume", "area", "diameter", "label", "unknown"):
        ask(stage, "extract_atom", name, 2)
    for name in ("shape", "blockiness", "quaternion"):
        ask(stage, "extract_atom", name, 3)


def ask_every_kind(stage, method, name, readers):
    """`readers` has those kinds that exist. One that it gives as None is undefined in LIGGGHTS."""
    for kind in ((style, type) for style in range(3) for type in range(3)):
        if read := readers.get(kind, repr):
            ask(stage, method, name, *kind, read=read)


def ask_computes(stage):
    computes = {"energy": {(0, 0): float}, "centre": {(0, 1): first(3)}, "highest": {(0, 1): first(2)},
                "each": {(1, 1): per_atom(), (1, 2): None}, "chosen": {(1, 1): None, (1, 2): per_atom(2)},
                "rdf": {(0, 2): table(4, 3)},
                "pairs": {(2, 1): None, (2, 2): table(1, 6)}, "unknown": {}}
    for name, readers in computes.items():
        ask_every_kind(stage, "extract_compute", name, readers)


def ask_fixes(stage):
    fixes = {"weight": {(0, 0): float}, "push": {(0, 0): float, (0, 1): float}, "means": {(0, 1): float},
             "histo": {(0, 1): float, (0, 2): float}, "m1": {(0, 1): float},
             "label": {(1, 1): per_atom()}, "triple": {(1, 2): per_atom(3)},
             "speed": {(1, 1): per_atom(), (1, 2): None}, "speeds": {(1, 1): None, (1, 2): per_atom(2)},
             "move": {}, "unknown": {}}
    for name, readers in fixes.items():
        ask_every_kind(stage, "extract_fix", name, readers)
    for arguments in (("mean", 0, 0), ("means", 0, 1, 1), ("push", 0, 1, 2), ("histo", 0, 1, 3),
                      ("histo", 0, 2, 1, 1), ("histo", 0, 2, 2, 0), ("m3", 0, 2, 1, 1)):
        ask(stage, "extract_fix", *arguments)


def ask_variables(stage):
    lmp.command("variable given equal ${drop}")
    for name in ("height", "given", "word", "unknown"):
        ask(stage, "extract_variable", name, "", 0)
    for name, group in (("double", "all"), ("double", "heavy"), ("double", "unknown"), ("unknown", "all")):
        ask(stage, "extract_variable", name, group, 1, read=per_atom())


def write_through_pointers():
    ids = lmp.extract_atom("id", 0)
    last = ids[:5].index(5)
    lmp.extract_atom("v", 3)[last][2] = 1.5
    lmp.extract_atom("omega", 3)[last][0] = -4
    lmp.extract_atom("radius", 2)[last] = 0.007
    lmp.extract_atom("density", 2)[last] = 1000
    lmp.extract_atom("type", 0)[last] = 1
    lmp.extract_atom("image", 0)[last] += 3 << 10
    lmp.extract_atom("rmass", 2)[ids[:5].index(4)] = 0.5


def scatter():
    x = lmp.gather_atoms("x", 1, 3)
    x[3 * 3 + 2] = 0.15
    lmp.scatter_atoms("x", 1, 3, x)
    lmp.scatter_atoms("omega", 1, 2, (ctypes.c_double * 10)(0, 0, 0, 0, 0, 0, 1, 2, 3, 4))
    lmp.scatter_atoms("type", 0, 1, (ctypes.c_int * 5)(1, 2, 1, 2, 2))


ask("empty", "get_natoms")
ask_clock("empty")
lmp.file("in.spheres")
lmp.command("run 40")
for ask_some in (ask_globals, ask_atoms, ask_computes, ask_fixes, ask_variables):
    ask_some("run")
for change in (write_through_pointers, scatter):
    change()
    lmp.command("run 20")
    ask_atoms(change.__name__)
lmp.command("timestep 2e-5")
lmp.command("run 10 pre no post no")
ask_clock("timestep")
lmp.close()

with open("answers.json", "w") as file:
    lines = (f"{json.dumps(call)}: {json.dumps(answer)}" for call, answer in answers.items())
    file.write("{\n" + ",\n".join(lines) + "\n}\n")
