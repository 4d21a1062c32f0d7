"""The methods that stand for commands, from the declarations that the program itself parses by."""
from dataclasses import dataclass
from inspect import Parameter, Signature

from scree import _core
from scree.simulation.signature import Form, python_name


@dataclass(frozen=True)
class Method:
    name: str
    help: str
    forms: list[Form]

    def positionals(self) -> dict[str, _core.SyntaxItem] | None:
        """None if they are not the same in all forms, or not a fixed number."""
        first = self.forms[0].positionals
        is_fixed = not any(item.repeats or name in self.keywords() for name, item in first.items())
        is_shared = all(list(form.positionals) == list(first) for form in self.forms)
        return first if is_fixed and is_shared else None

    def keywords(self) -> dict[str, list[list[_core.SyntaxItem]]]:
        """The places that follow each keyword, in each of its forms."""
        keywords: dict[str, list[list[_core.SyntaxItem]]] = {}
        for form in self.forms:
            for name, uses in form.keywords.items():
                keywords.setdefault(name, []).extend(places for _, places, _ in uses)
        return keywords

    def signature(self) -> Signature:
        positionals = self.positionals()
        names = ["self", *(positionals or ())]
        parameters = [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in names]
        if positionals is None:
            parameters.append(Parameter("arguments", Parameter.VAR_POSITIONAL))
        return Signature(parameters + [Parameter(name, Parameter.KEYWORD_ONLY, default=None)
                                       for name in self.keywords()])


def all_methods() -> list[Method]:
    methods: dict[str, Method] = {}
    for command in _core.keyword_commands():
        for name in [command.name, *command.other_names]:
            # A form that takes any words is another spelling of the others, if there are any.
            exact = [form for form in command.forms if not form.head.items[-1].repeats]
            forms = [Form(name, form) for form in exact or command.forms]
            methods[python_name(name)] = Method(python_name(name), command.help,
                                                [form for form in forms if form.has_name])
    return list(methods.values())
