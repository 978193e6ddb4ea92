"""Prints the public names of the package in the given folder, and each way to call them.

It reads the sources, so that it needs neither the library nor any extra. A new
optional argument adds lines, and any other change of arguments removes some.
"""

import ast
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

# Through __getattr__, a result has the fields that reports.txt lists.
PROTOCOLS = ("__getattr__", "__getitem__", "__iter__", "__len__")

project = Path(sys.argv[1])
modules = {
    path.stem: ast.parse(path.read_text())
    for path in (project / "libscorequant").glob("*.py")
}
classes = {
    node.name: node
    for module in modules.values()
    for node in module.body
    if isinstance(node, ast.ClassDef)
}


def calls(name: str, arguments: ast.arguments, bound: bool = False) -> Iterator[str]:
    by_place = [f"{a.arg}/" for a in arguments.posonlyargs]
    by_place = (by_place + [a.arg for a in arguments.args])[bound:]
    least = len(by_place) - len(arguments.defaults)
    named = list(zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True))
    needed = [f"{a.arg}=" for a, default in named if default is None]
    optional = [f"{a.arg}=" for a, default in named if default is not None]
    optional += ["*"] * bool(arguments.vararg) + ["**"] * bool(arguments.kwarg)
    ways = [by_place[:count] + needed for count in range(least, len(by_place) + 1)]
    ways += [[*ways[0], one] for one in optional]
    return (f"{name}({', '.join(way)})" for way in ways)


def members(name: str, definition: ast.ClassDef) -> Iterator[str]:
    for base in definition.bases:
        parent = ast.unparse(base).partition("[")[0]
        if parent in classes:
            yield from members(name, classes[parent])
        if parent in public or parent not in classes:
            yield f"{name} is a {parent}"
    for node in ast.walk(definition):
        match node:
            case ast.Attribute(ast.Name("self"), attribute, ast.Store()):
                yield from [f"{name}.{attribute}"] * (attribute[0] != "_")
    for node in definition.body:
        match node:
            case ast.FunctionDef("__init__", arguments):
                # Users have no handle, and so cannot make a result themselves.
                first = [a.annotation for a in arguments.args[1:2] if a.annotation]
                if not {"Handle", "Report"} & set(map(ast.unparse, first)):
                    yield from calls(name, arguments, bound=True)
            case ast.FunctionDef(method) if method in PROTOCOLS:
                yield f"{name}.{method}"
            case ast.FunctionDef(method, arguments) if method[0] != "_":
                marks = " ".join(map(ast.unparse, node.decorator_list))
                if "property" in marks:
                    yield f"{name}.{method}"
                else:
                    bound = "staticmethod" not in marks
                    yield from calls(f"{name}.{method}", arguments, bound)


public = {
    alias.name: statement.module
    for statement in ast.walk(modules["__init__"])
    if isinstance(statement, ast.ImportFrom) and statement.level and statement.module
    for alias in statement.names
    if (alias.asname or alias.name)[0] != "_"
}
for name, module in public.items():
    print(name)
    for node in modules[module].body:
        if isinstance(node, ast.ClassDef) and node.name == name:
            print(*members(name, node), sep="\n")
        if isinstance(node, ast.FunctionDef) and node.name == name:
            print(*calls(name, node.args), sep="\n")

settings = tomllib.loads((project / "pyproject.toml").read_text())["project"]
for extra in settings["optional-dependencies"]:
    print(f"{settings['name']}[{extra}]")
