#include "readers/scene/layers.hpp"

#include "base/files.hpp"
#include "readers/scene/scene_values.hpp"

#include <fmt/format.h>

namespace segue::scene {
namespace {

constexpr Milliseconds shortestInterval{20};

class SoundLayer {
public:
    SoundLayer(const TomlValue& table, Node& layer, Builder& builder)
        : table_(table), layer_(layer), builder_(builder), every_(table.find("every")),
          gap_(table.find("gap")), loopCount_(loopCountOf(table, 1)),
          edits_(loopAndCodecEdits(table)) {
        const TomlValue* files = filesOf(table);
        files_ = (files != nullptr ? *files : table.require("file")).items();
        checkCombination();
    }

    Playing read() {
        const Playing playing{.goesOn = loopCount_ != 1 || repeats(),
                              .firstWait = every_ != nullptr ? timeRange(*every_)
                                                             : Randomized<Milliseconds>{},
                              .fadesEachFile = loopCount_ == 1 || repeats()};
        if (playing.fadesEachFile) {
            edits_.fadeIn = {timeOf(table_, "fade_in"), CurveShape::sine};
            if (table_.find("stop_on") == nullptr) {
                edits_.fadeOut = {timeOf(table_, "fade_out"), CurveShape::reciprocalSine};
            }
        }
        if (const TomlValue* intro = table_.find("intro")) {
            readWithIntro(*intro);
        } else {
            readBody(layer_);
        }
        return playing;
    }

private:
    bool repeats() const { return every_ != nullptr || gap_ != nullptr; }

    void checkCombination() const {
        if (every_ != nullptr && gap_ != nullptr) {
            throw gap_->error("cannot go with \"every\"", "keep one of the two");
        }
        // Beside `every`, `loop = true` says only what is so already.
        if (repeats() && loopCount_ > 1) {
            throw table_.require("loop").error(
                "cannot be a count on a layer that repeats by itself",
                "remove it, and end the layer with stop_on");
        }
        if (every_ != nullptr && timeRange(*every_).value < shortestInterval) {
            throw every_->error(fmt::format("is shorter than {} ms", shortestInterval.count),
                                "choose a longer time, or use loop = true");
        }
        if (repeats()) {
            refuseIdleKeys(table_, {"intro", "crossfade"}, "a loop in place of every or gap");
        } else if (loopCount_ == 1) {
            refuseIdleKeys(table_, {"intro", "crossfade"}, "loop = true");
        }
        if (loopCount_ != 0 || repeats() || files_.size() > 1 || table_.find("intro") != nullptr) {
            refuseIdleKeys(table_, {"start"}, "loop = true on a single file with no intro");
        }
        if (loopCount_ == 1 || repeats() || files_.size() > 1) {
            refuseIdleKeys(table_, {"loop_start", "loop_end"}, "loop = true on a single file");
        }
    }

    void makeSound(Node& node, const TomlValue& file, const SourceEdits& edits, int loopCount) {
        MediaSource source = mediaAt(file);
        source.edits = edits;
        const TomlValue* start = table_.find("start");
        node.body = Sound{builder_.addMedia(std::move(source)),
                          {loopCount},
                          start != nullptr && start->choice({"beginning", "random"}) == 1};
    }

    void readWithIntro(const TomlValue& intro) {
        Node& first = builder_.addNode(&layer_, partName(layer_, intro));
        // An intro made like the loop has the same delay, but its padding depends on its length.
        makeSound(first, intro, {.codecDelay = edits_.codecDelay}, 1);
        Node& rest = builder_.addNode(&layer_, layer_.identity.name);
        readBody(rest);
        layer_.body = RandomSequence{.random = false,
                                     .playlist = {{first.identity.id}, {rest.identity.id}},
                                     .continuous = true,
                                     .transition = RandomSequence::Transition::sampleAccurate};
    }

    void readBody(Node& node) {
        const Pool pool = poolOf(table_, files_.size());
        const bool mend = mendOf(table_, files_.front(), table_.find("intro"));
        if (files_.size() == 1 && !repeats()) {
            edits_.loopCrossfade = {timeOf(table_, "crossfade"), CurveShape::sine};
            edits_.mendWrap = mend && loopCount_ != 1;
            makeSound(node, files_.front(), edits_, loopCount_);
            return;
        }
        RandomSequence container = timing();
        container.random = pool.random;
        container.shuffle = pool.shuffle;
        container.avoidRepeat = pool.avoidRepeat;
        for (std::size_t i = 0; i < files_.size(); ++i) {
            Node& item = builder_.addNode(&node, files_.size() > 1 ? partName(layer_, files_[i])
                                                                   : layer_.identity.name);
            makeSound(item, files_[i], edits_, 1);
            container.playlist.push_back({item.identity.id, pool.weights[i]});
        }
        node.body = std::move(container);
    }

    RandomSequence timing() const {
        using enum RandomSequence::Transition;
        if (repeats()) {
            return {.continuous = true,
                    .loopCount = {0},
                    .transition = every_ != nullptr ? triggerRate : delay,
                    .transitionTime = timeRange(every_ != nullptr ? *every_ : *gap_)};
        }
        if (loopCount_ == 1) {
            return {};
        }
        const Milliseconds crossfade = timeOf(table_, "crossfade");
        return {.continuous = true,
                .loopCount = {loopCount_},
                .transition = crossfade.count > 0 ? crossfadePower : sampleAccurate,
                .transitionTime = {crossfade}};
    }

    const TomlValue& table_;
    Node& layer_;
    Builder& builder_;
    const TomlValue* every_;
    const TomlValue* gap_;
    int loopCount_;
    SourceEdits edits_;
    std::span<const TomlValue> files_;
};

} // namespace

std::vector<std::string> soundLayerKeys() {
    return {"file",      "files", "loop",      "intro",       "loop_start", "loop_end",
            "crossfade", "mend",  "every",     "gap",         "order",      "avoid_repeat",
            "weights",   "pitch", "mp3_delay", "mp3_padding", "start"};
}

Playing readSoundLayer(const TomlValue& table, Node& layer, Builder& builder) {
    if (const TomlValue* pitch = table.find("pitch")) {
        layer.settings[Property::pitch].slider = pitchCents(*pitch);
    }
    return SoundLayer(table, layer, builder).read();
}

std::string partName(const Node& layer, const TomlValue& file) {
    return fmt::format("{} ({})", layer.identity.name, toUtf8(file.path().stem()));
}

} // namespace segue::scene
