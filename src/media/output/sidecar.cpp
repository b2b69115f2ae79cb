#include "media/output/sidecar.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

/// A tab or a line break in a name would start another field or another marker.
std::string onOneLine(std::string text) {
    std::ranges::replace_if(text, [](char c) { return static_cast<unsigned char>(c) < 0x20; }, ' ');
    return text;
}

std::string audacityLabels(const OutputSpec& audio) {
    std::string text;
    const auto add = [&](FrameRange range, const std::string& label) {
        text +=
            fmt::format("{:.6f}\t{:.6f}\t{}\n", toMilliseconds(range.begin, audio.rate).seconds(),
                        toMilliseconds(range.end, audio.rate).seconds(), onOneLine(label));
    };
    for (const Label& label : audio.labels) {
        add({label.at, label.at}, label.text);
    }
    if (audio.loop) {
        add(*audio.loop, "Loop");
    }
    return text;
}

std::string csvField(const std::string& text) {
    if (text.find_first_of(",\"") == std::string::npos) {
        return text;
    }
    std::string quoted = "\"";
    for (const char c : text) {
        quoted.append(c == '"' ? 2 : 1, c);
    }
    return quoted + '"';
}

std::string reaperMarkers(const OutputSpec& audio) {
    const auto time = [&](auto frames) { return formatTime(toMilliseconds(frames, audio.rate)); };
    std::string text = "#,Name,Start,End,Length\n";
    int number = 0;
    for (const Label& label : audio.labels) {
        text +=
            fmt::format("M{},{},{},,\n", ++number, csvField(onOneLine(label.text)), time(label.at));
    }
    if (audio.loop) {
        text += fmt::format("R1,Loop,{},{},{}\n", time(audio.loop->begin), time(audio.loop->end),
                            time(audio.loop->length()));
    }
    return text;
}

} // namespace

std::string_view sidecarExtension(Sidecar kind) {
    return kind == Sidecar::audacity ? ".labels.txt" : ".markers.csv";
}

std::string formatSidecar(Sidecar kind, const OutputSpec& audio) {
    return kind == Sidecar::audacity ? audacityLabels(audio) : reaperMarkers(audio);
}

} // namespace segue
