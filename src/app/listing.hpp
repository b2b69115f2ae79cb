#pragma once

#include "app/names/target.hpp"
#include "app/source.hpp"

// What `segue list` tells beyond names.
namespace segue {

/// What an event plays, or else the node itself.
std::vector<ShortId> nodesPlayedBy(const Score& score, const Target& target);

/// What can change how the target plays, or what its stingers, event cues and MIDI notes play.
Drivers driversOf(const Score& score, const Target& target);
Drivers driversOf(const Score& score, std::span<const ShortId> nodes);

/// A file that a scene loops, and where.
struct LoopedFile {
    /// The layer that plays it.
    ShortId layer = 0;
    const MediaSource* media = nullptr;
    const MediaInfo* info = nullptr;
    /// In the file's own frames.
    FrameRange loop;
    /// "smpl chunk", "whole file".
    std::string origin;
};

/// Opens those files. Empty for a project or banks, which are listed without their media.
std::vector<LoopedFile> loopedFiles(const Source& source);

/// The source's own diagnostics, then what is wrong with, or worth saying about, its looped files.
std::vector<Diagnostic> listingDiagnostics(const Source& source);

} // namespace segue
