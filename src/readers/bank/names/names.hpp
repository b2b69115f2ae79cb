#pragma once

#include "score/score.hpp"

#include <filesystem>

namespace segue::bank {

/// What the files beside the banks say about the ids in them. The first word on each holds.
struct Names {
    enum class Kind {
        event,
        bus,
        switchGroup,
        stateGroup,
        gameParameter,
        trigger,
        plugin,
        media,
        bank
    };

    struct Media {
        /// Of the converted file, below the conversion cache or the banks' folder.
        std::vector<std::string> paths;
        /// The sounds and tracks that play it.
        std::vector<std::string> objectPaths;
    };

    std::map<std::pair<Kind, ShortId>, Identity> objects;
    std::map<GroupRef, std::map<ShortId, Identity>> values;
    std::map<ShortId, Media> media;

    /// `list` is the heading or the element that it was found under, such as "IncludedEvents".
    /// `owner` is the group, for a switch or a state.
    void add(std::string_view list, const Identity& identity, ShortId owner);
    /// Null if unknown.
    const Identity* find(Kind kind, ShortId id) const;
};

/// An id in decimal; 0 for any other text.
ShortId parseId(std::string_view text);

/// These three return false if the text is not well formed.
bool readXmlNames(std::string text, Names& names);
bool readJsonNames(const std::string& text, Names& names);
bool readTextNames(const std::string& text, Names& names);

/// A file that cannot be read is a warning, since all that it costs is names.
Names readNames(const std::vector<std::filesystem::path>& files, Diagnostics& diagnostics);

/// `mediaIds` has the id of each of the Score's media. The project may be null, and wins.
void applyNames(const Names& names, const Score* project, const std::vector<ShortId>& mediaIds,
                Score& score);

} // namespace segue::bank
