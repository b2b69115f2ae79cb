#include "mixer/mixer.hpp"

#include "base/parallel.hpp"
#include "mixer/batch_order.hpp"
#include "mixer/effect_stage.hpp"
#include "mixer/turns.hpp"

namespace segue {

using namespace mixing;

namespace {

/// Mixed at a time: enough to spread the cost of a system call, and little enough that a few
/// voices and their sum stay in the second-level cache.
constexpr Frames batchLength{16384};
/// More threads would only queue for their turn, each with its buffers.
constexpr int mostOrderedWorkers = 8;
/// Batches change places within this much. NTFS writes zeros up to any write past a file's end,
/// which would cost more than a far jump saves.
#ifdef _WIN32
constexpr Frames reorderingReach{1 << 21};
#else
constexpr Frames reorderingReach{1 << 25};
#endif

/// Cuts `batches` into runs of neighbours, and returns their edges. The runs get shorter, so that
/// all threads finish at about one time.
std::vector<std::size_t> edgesOfShares(std::size_t batches, int jobs) {
    const std::size_t parts = 4 * static_cast<std::size_t>(jobs);
    std::vector<std::size_t> edges{0};
    while (edges.back() < batches) {
        edges.push_back(edges.back() + 1 + (batches - edges.back() - 1) / parts);
    }
    return edges;
}

} // namespace

struct Mixer::State {
    State(const Timeline& timeline, MediaStore& store, MixOptions options)
        : media(store), jobs(workerCount(options.jobs)),
          plan(timeline, std::move(options), meters) {}

    /// Calls `work(item, stage)` for each item below `count`, on up to `workers` threads.
    template <typename Work>
    void share(std::size_t count, int workers, const Work& work) {
        const auto most = static_cast<std::size_t>(workers);
        while (voiceStages.size() < std::min(count, most)) {
            voiceStages.emplace_back(plan, media, voiceStages.size(), most);
        }
        parallelFor(count, workers,
                    [&](std::size_t item, int worker) { work(item, voiceStages[worker]); });
    }

    void streamFreely(FrameRange range, const Sink& sink) {
        plan.settleBefore(range.end);
        const auto batches = batchesByMaterial(plan, range, batchLength);
        const auto edges = edgesOfShares(batches.size(), jobs);
        share(edges.size() - 1, jobs, [&](std::size_t item, VoiceStage& stage) {
            for (std::size_t i = edges[item]; i < edges[item + 1]; ++i) {
                stage.run(batches[i]);
                sink(batches[i].begin, stage.output().samples());
            }
        });
    }

    /// Renders `range`, of which the sink gets what lies in `wanted`.
    void streamInTurns(FrameRange range, FrameRange wanted, Order order, const Sink& sink) {
        Turns effectTurns;
        Turns sinkTurns;
        const auto finish = [&](VoiceStage& stage) {
            effects.run(stage);
            const StereoView output = stage.output();
            if (output.range.end == range.end) {
                lastStep = lastStepBuffer.viewOf({range.end - controlPeriod, range.end});
                std::ranges::copy(output.slice(lastStep->range).samples(), lastStep->data);
            }
        };
        const auto work = [&](std::size_t item, VoiceStage& stage) {
            const FramePos at = range.begin + batchLength * static_cast<std::int64_t>(item);
            const auto deliver = [&] { handOver(stage.output(), wanted, sink); };
            try {
                stage.run(intersection(range, {at, at + batchLength}));
                if (plan.holdsState() && !effectTurns.take(item, [&] { finish(stage); })) {
                    return;
                }
                if (order == Order::any) {
                    deliver();
                } else {
                    sinkTurns.take(item, deliver);
                }
            } catch (...) {
                effectTurns.abandon();
                sinkTurns.abandon();
                throw;
            }
        };
        plan.settleBefore(range.end);
        const std::int64_t batches = (range.length().count - 1) / batchLength.count + 1;
        share(static_cast<std::size_t>(batches), std::min(jobs, mostOrderedWorkers), work);
    }

    void streamWithState(FrameRange range, Order order, const Sink& sink) {
        FramePos start = plan.warmUpFor(range.begin);
        if (lastStep && lastStep->range.begin <= range.begin && lastStep->range.end >= start) {
            handOver(*lastStep, range, sink);
            start = lastStep->range.end;
        } else {
            effects.reset();
        }
        if (start < range.end) {
            lastStep.reset();
            streamInTurns({start, gridPointAfter(range.end)}, range, order, sink);
        }
    }

    static void handOver(StereoView rendered, FrameRange wanted, const Sink& sink) {
        if (const FrameRange common = intersection(rendered.range, wanted); !common.empty()) {
            sink(common.begin, rendered.slice(common).samples());
        }
    }

    MediaStore& media;
    int jobs;
    MeterBoard meters;
    MixPlan plan;
    std::deque<VoiceStage> voiceStages;
    EffectStage effects{plan, meters};
    /// The output of the step that the second stage ran last. A window may have ended inside it.
    std::optional<StereoView> lastStep;
    StereoBuffer lastStepBuffer;
};

Mixer::Mixer(const Timeline& timeline, MediaStore& media, MixOptions options)
    : state_(std::make_unique<State>(timeline, media, std::move(options))) {}

Mixer::~Mixer() = default;

void Mixer::render(FramePos from, std::span<float> stereo) {
    const StereoView window{{from, from + Frames{std::ssize(stereo) / 2}}, stereo.data()};
    stream(window.range, Order::any, [&](FramePos at, std::span<const float> block) {
        std::ranges::copy(block, window.data + samplesIn(at - from));
    });
}

Frames Mixer::tail() const {
    state_->plan.update();
    return state_->plan.longestPath().tail;
}

void Mixer::stream(FrameRange range, Order order, const Sink& sink) {
    if (range.empty()) {
        return;
    }
    state_->plan.update();
    if (state_->plan.holdsState()) {
        state_->streamWithState(range, order, sink);
    } else if (order == Order::any) {
        forEachPart(range, reorderingReach,
                    [&](FrameRange part) { state_->streamFreely(part, sink); });
    } else {
        state_->streamInTurns(range, range, order, sink);
    }
}

} // namespace segue
