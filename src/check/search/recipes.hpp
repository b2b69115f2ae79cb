#pragma once

#include "check/search/layers.hpp"
#include "check/search/playlist_map.hpp"
#include "check/search/search.hpp"
#include "sequencer/reach.hpp"

#include <functional>

namespace segue {

/// What a search knows before it plays anything.
struct SearchMaps {
    std::map<ShortId, PlaylistMap> playlists;
    /// By playlist and lone segment: the values of the game parameters whose defaults mute it.
    std::map<ShortId, std::map<ShortId, double>> unmuting;
    /// By segment.
    std::map<ShortId, std::vector<Layer>> layers;
};

struct SearchContext {
    const Score& score;
    MediaCatalog& media;
    const SearchOptions& options;
    const SearchMaps& maps;
    SeamFilter wants;
    /// For the recipes that need only their joins.
    Detail detail = Detail::full;

    /// The rate that all the sources below these nodes share, else the options'. 0 is skipped.
    SampleRate rateOf(std::initializer_list<ShortId> nodes) const;
};

/// One choice of sub-tracks and of layers for the segments around a seam.
struct Variant {
    Steering steering;
    GroupValues values;
    std::map<ShortId, double> parameters;
    /// All three are empty where there is no choice.
    std::string key;
    std::string layersKey;
    std::string description;
};

/// As few as let every sub-track and layer of these segments be heard, with `fixed` left as it is.
std::vector<Variant> variantsOf(const SearchContext& context,
                                std::initializer_list<ShortId> segments, const GroupValues& fixed);

/// Each of `variants` as it is, and then with the segments' layers raised.
std::vector<Variant> withLayers(const SearchContext& context,
                                std::initializer_list<ShortId> segments, const GroupValues& fixed,
                                std::vector<Variant> variants);

/// Sets the values, then plays the node. Game parameters that would mute it are opened, as are
/// those of `leaves`: the playlists or segments that are heard through a switch container.
Recipe startRecipe(const SearchContext& context, SampleRate rate, ShortId node,
                   const Variant& variant, const GroupValues& values = {},
                   std::initializer_list<ShortId> leaves = {});

/// Plays a recipe only as far as it has to.
class RecipePlayer {
public:
    RecipePlayer(const SearchContext& context, const Recipe& recipe, Detail detail = Detail::full);

    const Timeline& timeline() const { return sequencer_->timeline(); }
    void advanceTo(FramePos end) { sequencer_->advanceTo(end); }

    /// Plays on until `found` holds. False if the music ends first, or after some hours of it.
    bool playUntil(const std::function<bool()>& found);
    /// The first join from position `from` on that satisfies `wanted`, or noIndex.
    std::size_t findJoin(const std::function<bool(const Join&)>& wanted, std::size_t from = 0);
    /// The first play of the segment, stingers apart, that has at least `after` others before it.
    std::size_t findPlay(ShortId segment, std::size_t after);

    /// `nothing` for noIndex.
    ShortId segmentOf(std::size_t play) const;

private:
    Diagnostics unheard_;
    std::unique_ptr<Sequencer> sequencer_;
    FramePos giveUpAt_;
};

/// Calls `look`, which may play on, and returns the player. It plays an outline if that will do.
std::unique_ptr<RecipePlayer> playForJoins(const SearchContext& context, const Recipe& recipe,
                                           const std::function<void(RecipePlayer&)>& look);

/// Fills in SearchResult::unplayable for the seam that was found last, playing on past it.
void noteUnplayable(const SearchContext& context, RecipePlayer& player, SearchResult& found);

Position positionIn(const Score& score, const SegmentPlay& play, FramePos at);

/// Says that the sequencer did not come to a seam between these two.
void noteUnplayed(const Score& score, Seam::Kind kind, ShortId from, ShortId to,
                  SearchResult& found);

/// Fills in the key, the family and the place from the kind, the objects and the position.
/// `detail` tells apart seams that those do not.
void nameSeam(Seam& seam, const Variant& variant, std::string_view detail = {});

/// A seam between segments at a join, with all but its targets, key and family.
Seam seamAt(const Score& score, const RecipePlayer& player, std::size_t join, Seam::Kind kind,
            const Recipe& recipe);

/// The places at which a segment can be left, from its time 0. For Immediate, each beat and half
/// beat.
std::vector<Frames> exitPointsOf(const Node& segment, SyncPoint kind, ShortId cueFilter,
                                 SampleRate rate);

/// Up to `most` of them, evenly spread. `turn` moves the choice along.
std::vector<Frames> spread(const std::vector<Frames>& points, std::size_t most,
                           std::size_t turn = 0);

/// The output frame of a place in a play's segment, which may run at another speed.
FramePos frameIn(const Score& score, const SegmentPlay& play, Frames place, SampleRate rate);

} // namespace segue
