#include "studio.hpp"

#include "base/files.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue::test {
namespace {

constexpr GroupRef mood{GroupRef::Kind::switchGroup, hashName("Mood")};

Identity named(const std::string& name) {
    return {.id = hashName(name), .name = name, .file = "Music.wwu"};
}

} // namespace

Studio::Studio() {
    score_.groups[mood].identity = named("Mood");
}

Node& Studio::add(const std::string& name) {
    Node& added = score_.nodes[hashName(name)];
    added.identity = named(name);
    added.clock = {{.tempo = 240}, hashName(name)};
    return added;
}

MediaIndex Studio::addMedia(const std::string& name) {
    score_.media.push_back({name + ".wav", MediaFile{toUtf8(folder_ / (name + ".wav"))}});
    return score_.media.size() - 1;
}

void Studio::record(const std::string& name, const Audio& audio) const {
    folder_.write(name + ".wav", encode(audio, Codec::wav24));
}

void Studio::segment(const std::string& name, double audioSeconds, double exitSeconds) {
    add(name).body = Segment{.exit = fromSeconds(exitSeconds)};
    addTrack(name, name, audioSeconds);
}

void Studio::stem(const std::string& segment, const std::string& name, const Audio& audio) {
    record(name, audio);
    addTrack(segment, name, static_cast<double>(audio.frames()) / audio.hertz);
}

void Studio::addTrack(const std::string& segment, const std::string& name, double audioSeconds) {
    Node& track = add(name + " track");
    track.parent = hashName(segment);
    Track clips;
    clips.subTracks.emplace_back().clips.push_back(
        {.media = addMedia(name), .end = fromSeconds(audioSeconds)});
    track.body = clips;
}

void Studio::segment(const std::string& name, const Audio& audio, double exitSeconds) {
    record(name, audio);
    segment(name, static_cast<double>(audio.frames()) / audio.hertz, exitSeconds);
}

TransitionRule& Studio::playlist(const std::string& name,
                                 const std::vector<std::string>& segments) {
    Playlist list{.root = {.id = hashName(name + " root"), .loopCount = {0}},
                  .rules = {TransitionRule{}}};
    for (const std::string& segment : segments) {
        node(segment).parent = hashName(name);
        list.root.children.push_back(
            {.id = hashName(segment + " item"), .segment = hashName(segment)});
    }
    add(name).body = list;
    return body<Playlist>(name).rules.front();
}

TransitionRule& Studio::musicSwitch(const std::string& name,
                                    const std::vector<std::string>& targets) {
    MusicSwitch container{.arguments = {mood}, .rules = {TransitionRule{}}};
    for (const std::string& target : targets) {
        node(target).parent = hashName(name);
        score_.groups[mood].values.push_back(named(target));
        container.entries.push_back({{hashName(target)}, hashName(target)});
    }
    add(name).body = container;
    return body<MusicSwitch>(name).rules.front();
}

void Studio::ring() {
    segment("A", chord(4), 4);
    segment("B", chord(4), 4);
    segment("C", chord(4, 0.3, 220.125), 4);
    segment("D", chord(4), 4);
    playlist("Story", {"A", "B", "C", "D"});
}

void Studio::loopingSound(const std::string& name, const Audio& audio) {
    record(name, audio);
    add(name).body = Sound{addMedia(name), {0}};
}

void Studio::sequence(const std::string& name, const std::vector<std::string>& sounds) {
    RandomSequence list{.random = false,
                        .continuous = true,
                        .transition = RandomSequence::Transition::sampleAccurate};
    for (const std::string& sound : sounds) {
        node(sound).parent = hashName(name);
        body<Sound>(sound).loopCount = {1};
        list.playlist.push_back({hashName(sound)});
    }
    add(name).body = list;
}

std::vector<Clip>& Studio::clips(const std::string& segment) {
    return body<Track>(segment + " track").subTracks.front().clips;
}

void Studio::addTrigger(const std::string& name) {
    score_.triggers[hashName(name)] = named(name);
}

void Studio::addBusEffect(EffectType type, const std::map<std::string, double>& parameters) {
    const auto id = static_cast<ShortId>(score_.effects.size() + 1);
    Effect& effect = score_.effects[id] = {.identity = {.id = id, .name = "Effect"}, .type = type};
    for (const auto& [name, value] : parameters) {
        effect.parameters[name].slider.value = value;
    }
    Bus& bus = score_.busses[hashName("Main")];
    bus.identity = named("Main");
    bus.effects.push_back(id);
    for (auto& [each, node] : score_.nodes) {
        node.outputBus = {bus.identity.id, each};
    }
}

void Studio::blend(const std::string& name, const std::string& sound, double gain) {
    const ShortId wind = hashName("Wind");
    score_.gameParameters[wind].identity = named("Wind");
    node(sound).parent = hashName(name);
    const Curve curve{{{0, gain}, {100, gain}}};
    add(name).body =
        Blend{{{.crossfadeInput = {.id = wind}, .gainByChild = {{hashName(sound), curve}}}}};
}

CheckReport Studio::check(const CheckOptions& options) {
    finished_ = score_;
    finishScore(finished_);
    media_ = std::make_unique<MediaStore>();
    return runCheck(source(), options);
}

std::vector<std::string> alarmsOf(const CheckReport& report) {
    std::vector<std::string> alarms;
    for (const Finding& finding : report.findings) {
        if (finding.severity != Severity::note) {
            alarms.push_back(fmt::format("{} {}", nameOf(finding.severity), nameOf(finding.kind)));
        }
    }
    return alarms;
}

const Finding& findingOf(const CheckReport& report, std::string_view kind) {
    const auto found = std::ranges::find(report.findings, kind,
                                         [](const Finding& one) { return nameOf(one.kind); });
    return report.findings.at(static_cast<std::size_t>(found - report.findings.begin()));
}

} // namespace segue::test
