#pragma once

#include "score/edit.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace segue {

struct SceneChange {
    /// "layers.rain".
    std::string table;
    std::string key;
    /// As TOML.
    std::string value;

    bool operator==(const SceneChange&) const = default;
};

/// The keys that come nearest to the edits, so read the result again to know what it does. Nothing
/// if a scene has no key for one of them.
std::optional<std::vector<SceneChange>> sceneChangesOf(const Score& score,
                                                       std::span<const Edit> edits);

/// Changes no other byte, so comments stay. Throws Error.
std::string editScene(std::string text, const std::filesystem::path& file,
                      std::span<const SceneChange> changes);

/// As it is written. Nothing if the table lacks the key.
std::optional<std::string> sceneValue(std::string_view text, const std::filesystem::path& file,
                                      const std::string& table, std::string_view key);

} // namespace segue
