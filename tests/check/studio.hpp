#pragma once

#include "app/source.hpp"
#include "check/check.hpp"
#include "sounds.hpp"
#include "support/folders.hpp"

namespace segue::test {

/// Builds a small project in memory, with its audio on disk, and checks it. Objects have the ids
/// of their names. The tempo is 240, so a bar lasts a second.
class Studio {
public:
    Studio();

    /// Writes NAME.wav, or writes it anew.
    void record(const std::string& name, const Audio& audio) const;
    /// One track that plays all of NAME.wav, which need not exist.
    void segment(const std::string& name, double audioSeconds, double exitSeconds);
    void segment(const std::string& name, const Audio& audio, double exitSeconds);
    /// Another track in the segment, which clips() knows by `name`.
    void stem(const std::string& segment, const std::string& name, const Audio& audio);
    /// Plays the segments in turn, for ever. Returns its one rule.
    TransitionRule& playlist(const std::string& name, const std::vector<std::string>& segments);
    /// On the switch "Mood", whose values are named after the targets. Returns its one rule.
    TransitionRule& musicSwitch(const std::string& name, const std::vector<std::string>& targets);
    /// The playlist Story of A, B, C and D, each longer than the judges reach. C clicks into D.
    void ring();
    void loopingSound(const std::string& name, const Audio& audio);
    /// Plays each of the sounds once, joined to the sample.
    void sequence(const std::string& name, const std::vector<std::string>& sounds);

    Node& node(std::string_view name) { return score_.nodes.at(hashName(name)); }
    template <typename Body>
    Body& body(std::string_view name) {
        return std::get<Body>(node(name).body);
    }
    std::vector<Clip>& clips(const std::string& segment);
    void addTrigger(const std::string& name);
    /// Adds it to the one bus, through which everything then plays.
    void addBusEffect(EffectType type, const std::map<std::string, double>& parameters);
    /// A blend container of that sound, which the game parameter "Wind" holds at this gain.
    void blend(const std::string& name, const std::string& sound, double gain);

    /// With media opened afresh, as a new run would.
    CheckReport check(const CheckOptions& options = {});
    /// That of the last check.
    CheckSource source() const { return {"Game.wproj", finished_, *media_}; }
    /// The same, for what works on an open source.
    std::shared_ptr<const Source> opened() const {
        return std::make_shared<Source>(finished_, SourceKind::project);
    }
    const ScratchFolder& folder() const { return folder_; }

private:
    Node& add(const std::string& name);
    void addTrack(const std::string& segment, const std::string& name, double audioSeconds);
    MediaIndex addMedia(const std::string& name);

    ScratchFolder folder_;
    Score score_;
    Score finished_;
    std::unique_ptr<MediaStore> media_;
};

/// "error click", for each error and warning.
std::vector<std::string> alarmsOf(const CheckReport& report);
/// The worst of that kind. Throws if there is none.
const Finding& findingOf(const CheckReport& report, std::string_view kind);

} // namespace segue::test
