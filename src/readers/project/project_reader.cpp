#include "readers/project/project_reader.hpp"

#include "base/files.hpp"
#include "base/hasher.hpp"
#include "base/parallel.hpp"
#include "readers/project/object_readers.hpp"

namespace segue {
namespace project {
namespace {

/// What one work unit adds.
struct Part {
    Score score;
    std::vector<Diagnostic> warnings;
};

void shiftMedia(Node& node, MediaIndex by) {
    if (auto* sound = std::get_if<Sound>(&node.body); sound != nullptr && sound->media) {
        *sound->media += by;
    } else if (auto* track = std::get_if<Track>(&node.body)) {
        for (auto& subTrack : track->subTracks) {
            for (auto& clip : subTrack.clips) {
                clip.media += by;
            }
        }
    }
}

/// Keeping every unit's XML until all are parsed costs several times the parsing, in fresh memory
/// and cache misses. Most units refer only to themselves and to the shared objects, so each is
/// first tried alone, and freed at once if that was enough.
class Loader {
public:
    Loader(const std::filesystem::path& wproj, const ProjectOptions& options,
           Diagnostics& diagnostics)
        : wproj_(wproj), jobs_(options.jobs),
          project_(readProjectFile(wproj, options, diagnostics)), paths_(findWorkUnits(wproj)),
          units_(paths_.size()), parts_(paths_.size()) {
        if (paths_.empty()) {
            throw Error({.kind = "missing-work-unit",
                         .message = "has no work units beside it",
                         .file = toUtf8(wproj),
                         .cure = "open the project where it lies, among its folders"});
        }
    }

    Score load(Diagnostics& diagnostics) {
        parseAndTryAlone();
        auto index = std::make_unique<ObjectIndex>(units_);
        while (parseAgain(index->clashing)) {
            index = std::make_unique<ObjectIndex>(units_);
        }
        parallelFor(units_.size(), jobs_, [&](std::size_t at, int) {
            if (!parts_[at]) {
                parts_[at] = read(*units_[at], *index, false);
            }
        });
        for (const Diagnostic& warning : index->warnings) {
            diagnostics.add(warning);
        }
        return join(diagnostics);
    }

private:
    void parse(std::size_t at) {
        units_[at] = std::make_unique<WorkUnit>(paths_[at], wproj_, project_);
    }

    void parseAndTryAlone() {
        const auto others = std::ranges::stable_partition(
            paths_, [&](const auto& path) { return holdsSharedObjects(path, wproj_); });
        const std::size_t shared = paths_.size() - others.size();
        parallelFor(shared, jobs_, [&](std::size_t at, int) { parse(at); });
        const ObjectIndex outer{std::span(units_).first(shared)};
        parallelFor(others.size(), jobs_, [&](std::size_t other, int) {
            const std::size_t at = shared + other;
            parse(at);
            WorkUnit& unit = *units_[at];
            if (unit.objects.empty() ||
                attributeOf(unit.objects.front().element, "PersistMode") == "Nested") {
                return;
            }
            const ObjectIndex alone({&units_[at], 1}, &outer);
            parts_[at] = read(unit, alone, true);
            if (parts_[at]) {
                unit.release();
            }
        });
    }

    /// Undoes the reading alone of those that turned out to depend on others. False if none did.
    bool parseAgain(const std::set<const WorkUnit*>& clashing) {
        bool any = false;
        for (std::size_t at = 0; at < units_.size(); ++at) {
            const auto& objects = units_[at]->objects;
            const bool isNested = !objects.empty() && objects.front().parent != nullptr;
            if (parts_[at] && (isNested || clashing.contains(units_[at].get()))) {
                parts_[at].reset();
                parse(at);
                any = true;
            }
        }
        return any;
    }

    /// Nothing if it is `alone` and needs an object that the index lacks.
    std::optional<Part> read(const WorkUnit& unit, const ObjectIndex& index, bool alone) const {
        Reading reading{project_, index, unit};
        for (const Object& object : unit.objects) {
            if (object.included() && index.find(object.key) == &object) {
                readObject(object, reading);
            }
            if (alone && index.missed()) {
                return std::nullopt;
            }
        }
        return Part{std::move(reading.score), std::move(reading.warnings)};
    }

    Score join(Diagnostics& diagnostics) {
        Score score{.filtersUseHighest = project_.filtersUseHighest, .files = {toUtf8(wproj_)}};
        Hasher digest;
        digest.add(project_.digest, project_.platform, project_.language);
        std::vector<MediaIndex> firstMedia{0};
        std::size_t nodes = 0;
        for (const auto& part : parts_) {
            firstMedia.push_back(firstMedia.back() + part->score.media.size());
            nodes += part->score.nodes.size();
        }
        score.nodes.reserve(nodes);
        score.media.reserve(firstMedia.back());
        for (std::size_t at = 0; at < parts_.size(); ++at) {
            Score& part = parts_[at]->score;
            while (!part.nodes.empty()) {
                auto node = part.nodes.extract(part.nodes.begin());
                shiftMedia(node.mapped(), firstMedia[at]);
                score.nodes.insert(std::move(node));
            }
            std::ranges::move(part.media, std::back_inserter(score.media));
            score.busses.merge(part.busses);
            score.effects.merge(part.effects);
            score.modulators.merge(part.modulators);
            score.events.merge(part.events);
            score.groups.merge(part.groups);
            score.gameParameters.merge(part.gameParameters);
            score.triggers.merge(part.triggers);
            score.files.push_back(units_[at]->file);
            digest.add(units_[at]->digest);
            for (Diagnostic& warning : parts_[at]->warnings) {
                diagnostics.add(std::move(warning));
            }
        }
        score.digest = digest.value();
        finishScore(score);
        return score;
    }

    const std::filesystem::path& wproj_;
    int jobs_;
    ProjectFile project_;
    std::vector<std::filesystem::path> paths_;
    std::vector<std::unique_ptr<WorkUnit>> units_;
    /// Empty for a unit that is still to be read.
    std::vector<std::optional<Part>> parts_;
};

} // namespace
} // namespace project

Score readProject(const std::filesystem::path& wproj, const ProjectOptions& options,
                  Diagnostics& diagnostics) {
    return project::Loader(wproj, options, diagnostics).load(diagnostics);
}

} // namespace segue
