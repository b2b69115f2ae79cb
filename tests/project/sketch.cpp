#include "sketch.hpp"

#include "base/files.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

namespace segue::test {
namespace {

std::string guidOf(std::string_view name) {
    return fmt::format("{{{:08X}-ABCD-4000-8000-00000000000F}}", hashName(name));
}

} // namespace

std::string wrap(std::string_view tag, std::string_view content) {
    return fmt::format("<{0}>{1}</{0}>", tag, content);
}

std::string children(std::string_view content) {
    return wrap("ChildrenList", content);
}

std::string props(std::string_view list) {
    std::string text;
    for (const auto entry : split(list, ';')) {
        const auto sides = split(trim(entry), '=');
        text += fmt::format(R"(<Property Name="{}" Value="{}"/>)", sides.at(0), sides.at(1));
    }
    return wrap("PropertyList", text);
}

std::string object(std::string_view tag, std::string_view name, std::string_view content) {
    return fmt::format(R"(<{} Name="{}" ID="{}" ShortID="{}">{}</{}>)", tag, name, guidOf(name),
                       hashName(name), content, tag.substr(0, tag.find(' ')));
}

std::string ref(std::string_view tag, std::string_view name) {
    return fmt::format(R"(<{} Name="{}" ID="{}"/>)", tag, name, guidOf(name));
}

std::string refs(std::string_view list) {
    std::string text;
    for (const auto entry : split(list, ';')) {
        const auto sides = split(trim(entry), '=');
        text += fmt::format(R"(<Reference Name="{}">{}</Reference>)", sides.at(0),
                            ref("ObjectRef", sides.at(1)));
    }
    return wrap("ReferenceList", text);
}

std::string objectList(std::string_view name, std::string_view members) {
    return fmt::format(R"(<ObjectList Name="{}">{}</ObjectList>)", name, members);
}

std::string audioFile(std::string_view name, std::string_view content) {
    return object("AudioFileSource", name,
                  std::string(content) + wrap("Language", "SFX") + wrap("AudioFile", name));
}

std::string curve(int flags, std::string_view points) {
    std::string text;
    for (const auto point : split(points, ';')) {
        const auto parts = split(point, ',');
        text += wrap("Point", wrap("XPos", parts.at(0)) + wrap("YPos", parts.at(1)) +
                                  (parts.size() > 2 ? wrap("SegmentShape", parts[2]) : ""));
    }
    return wrap("Curve", props(fmt::format("Flags={}", flags)) + wrap("PointList", text));
}

ProjectTest::ProjectTest() {
    setSchema(schema_);
    unit("Switches/Switches.wwu",
         object("SwitchGroup", "Place",
                children(object("Switch", "Cave") + object("Switch", "Wood"))));
    unit("States/States.wwu",
         object("StateGroup", "Life", children(object("State", "None") + object("State", "Dead"))));
    unit("Game Parameters/Parameters.wwu", object("GameParameter", "Speed"));
    unit("Triggers/Triggers.wwu", object("Trigger", "Hit"));
    unit("Busses/Busses.wwu",
         object("Bus", "Main", children(object("Bus", "MusicBus") + object("AuxBus", "Hall"))));
}

void ProjectTest::setSchema(int schema) {
    schema_ = schema;
    folder.write("P.wproj", fmt::format(R"x(<WwiseDocument Type="Project" SchemaVersion="{}">
        <ProjectInfo><Project Name="P">
          <Platforms><Platform Name="Mac"/><Platform Name="Windows"/></Platforms>
          <LanguageList><Language Name="French"/><Language Name="English(US)"/></LanguageList>
        </Project></ProjectInfo></WwiseDocument>)x",
                                        schema));
}

void ProjectTest::unit(std::string_view file, std::string_view content,
                       std::string_view attributes) {
    const auto root = object("WorkUnit " + std::string(attributes), toUtf8(toPath(file).stem()),
                             children(content));
    folder.write(file, fmt::format(R"(<WwiseDocument SchemaVersion="{}">{}</WwiseDocument>)",
                                   schema_, wrap("Containers", root)));
}

void ProjectTest::load(const ProjectOptions& options) {
    Diagnostics diagnostics;
    score = readProject(folder / "P.wproj", options, diagnostics);
    said = diagnostics.all();
}

void ProjectTest::loadNodes(std::string_view content, const ProjectOptions& options) {
    unit("Containers/U.wwu", content);
    load(options);
}

Diagnostic ProjectTest::refusal(const ProjectOptions& options) {
    try {
        load(options);
    } catch (const Error& error) {
        return error.diagnostic;
    }
    return {.message = "loaded"};
}

std::string ProjectTest::pathOf(MediaIndex media) const {
    const auto path = toPath(std::get<MediaFile>(score.media.at(media).content).path);
    auto relative = toUtf8(path.lexically_relative(folder.path()));
    std::ranges::replace(relative, '\\', '/');
    return relative;
}

} // namespace segue::test
