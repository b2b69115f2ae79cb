"""Writes the XML of a Wwise 2023.1 project, for the benchmarks' inputs."""

import uuid
from pathlib import Path


def guid(name: str) -> str:
    return f"{{{str(uuid.uuid5(uuid.NAMESPACE_OID, name)).upper()}}}"


def named(tag: str, name: str, body: str = "", attributes: str = "") -> str:
    """An object, or a reference to one: a name always gives the same id."""
    start = f'{tag} Name="{name}" ID="{guid(name)}" {attributes}'.rstrip()
    return f"<{start}>{body}</{tag}>" if body else f"<{start}/>"


def properties(**values: float) -> str:
    lines = (f'<Property Name="{name}" Type="Real64" Value="{value}"/>'
             for name, value in values.items())
    return f"<PropertyList>{''.join(lines)}</PropertyList>"


def children(*objects: str) -> str:
    return f"<ChildrenList>{''.join(objects)}</ChildrenList>"


def references(**targets: str) -> str:
    lines = (f'<Reference Name="{name}">{target}</Reference>' for name, target in targets.items())
    return f"<ReferenceList>{''.join(lines)}</ReferenceList>"


def object_list(name: str, *objects: str) -> str:
    lines = "".join(f"<Reference><Local>{item}</Local></Reference>" for item in objects)
    return f'<ObjectLists><ObjectList Name="{name}">{lines}</ObjectList></ObjectLists>'


def pointer(name: str) -> str:
    """A reference to an object, with some work unit's id."""
    return named("ObjectRef", name, attributes=f'WorkUnitID="{guid("unit")}"')


def _pointers(name: str, *targets: str) -> str:
    lines = "".join(f"<Reference>{pointer(target)}</Reference>" for target in targets)
    return f'<ObjectList Name="{name}">{lines}</ObjectList>'


def music_switch(name: str, group: str, targets: dict[str, str], rules: list[str], body: str,
                 attributes: str = "") -> str:
    """Plays the child that `targets` names for each value of `group`, on the bus Main."""
    entries = "".join(
        named("MultiSwitchEntry", f"{name} {value}", references(AudioNode=pointer(target))
              + f"<ObjectLists>{_pointers('EntryPath', value)}</ObjectLists>")
        for value, target in targets.items())
    root = named("MusicTransition", f"{name} rules", properties(IsFolder=1) + children(*rules))
    lists = f'{_pointers("Arguments", group)}<ObjectList Name="Entries">{entries}</ObjectList>'
    return named("MusicSwitchContainer", name,
                 references(OutputBus=pointer("Main"), TransitionRoot=f"<Custom>{root}</Custom>")
                 + children(body) + f"<ObjectLists>{lists}</ObjectLists>", attributes)


def write_project(file: Path) -> None:
    file.write_text('<WwiseDocument Type="Project" SchemaVersion="119"><ProjectInfo>'
                    f"{named('Project', file.stem)}</ProjectInfo></WwiseDocument>",
                    encoding="utf-8")


def _indented(xml: str) -> str:
    """An element to a line, as Wwise saves it."""
    lines = []
    depth = 0
    for line in xml.replace("><", ">\n<").split("\n"):
        depth -= line.startswith("</")
        lines.append("\t" * depth + line)
        depth += "</" not in line and not line.endswith("/>")
    return "\n".join(lines)


def write_work_unit(project: Path, folder: str, category: str, content: str,
                    name: str = "Default Work Unit") -> None:
    unit = named("WorkUnit", f"{folder} {name}", children(content), 'PersistMode="Standalone"')
    (project / folder).mkdir(exist_ok=True)
    (project / folder / f"{name}.wwu").write_text(_indented(
        f'<WwiseDocument Type="WorkUnit" SchemaVersion="119"><{category}>{unit}</{category}>'
        "</WwiseDocument>"), encoding="utf-8")
