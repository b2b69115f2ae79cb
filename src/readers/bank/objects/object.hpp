#pragma once

#include "readers/bank/files/bank_file.hpp"
#include "score/score.hpp"

#include <set>

namespace segue::bank {

/// How a sound or a track names its audio.
struct SourceRef {
    enum class Storage { inMemory, prefetched, streamed };

    /// Of the media, or of the plug-in instance that generates it.
    ShortId id = 0;
    /// The codec or the generator.
    std::uint32_t plugin = 0;
    Storage storage = Storage::inMemory;
    bool localized = false;

    bool isMidi() const { return plugin == 0x100001; }
    bool isGenerated() const { return (plugin & 0xF) != 1; }
};

/// The settings of a source plug-in.
struct Generator {
    std::variant<SilenceGenerator, ToneGenerator, SynthGenerator> content;
    /// What moves it, for the settings of the nodes that play it.
    Settings moves;
};

/// An object that matters only for what it leaves unrendered on those that use it.
struct Unplayed {};

/// One entry of a bank's HIRC chunk. Until the Score is assembled, each MediaIndex in it is a
/// position in `sources`.
struct BankObject {
    ShortId id = 0;
    std::variant<Unplayed, Node, Bus, Effect, Modulator, Event, Generator> content;

    /// The objects that it cannot do without, which another bank may hold.
    std::vector<ShortId> needs;
    std::vector<SourceRef> sources;
    /// Banks list no game syncs, so they are gathered from where they are used.
    std::vector<std::pair<GroupRef, ShortId>> groupValues;
    std::vector<ShortId> gameParameters;
    std::vector<ShortId> triggers;
    /// Of an effect, a modulator or a device, these pass to the nodes and busses that use it.
    std::set<std::string> unrendered;
};

/// Throws Error for damage, which includes an object that does not end at its declared size.
std::vector<BankObject> readObjects(const BankFile& bank);

/// Adds Init.bnk's state groups, parameter-driven switch groups and game parameters.
void readGlobalSettings(const BankFile& bank, Score& score);

/// "Wwise RoomVerb", or the plug-in's number where its name is unknown.
std::string pluginName(std::uint32_t plugin);

} // namespace segue::bank
