#include "readers/project/project_reader.hpp"

#include "base/files.hpp"
#include "base/parallel.hpp"
#include "readers/project/object_readers.hpp"
#include "readers/project/score_joiner.hpp"

#include <map>

namespace segue {
namespace project {
namespace {

/// A guess, for making room ahead.
std::size_t objectsExpectedIn(std::span<const UnitFile> files) {
    constexpr std::uint64_t bytesPerObject = 1200;
    constexpr std::uint64_t most = 250'000;
    std::uint64_t bytes = 0;
    for (const UnitFile& file : files) {
        bytes += file.bytes;
    }
    return std::min(bytes / bytesPerObject, most);
}

/// Keeping every unit's XML until all are parsed costs several times the parsing, in fresh memory
/// and cache misses. So the units are parsed in waves, each after those that it mostly refers to,
/// and a unit that finds all that it needs is read and freed at once.
class Loader {
public:
    /// `early` is right only until two objects clash: see load().
    enum class Timing { early, afterAll };

    Loader(const ProjectFile& project, std::vector<UnitFile> files, int jobs, Timing timing)
        : project_(project), waiting_(std::move(files)), jobs_(jobs), timing_(timing),
          index_(objectsExpectedIn(waiting_)), joiner_(objectsExpectedIn(waiting_)) {}

    /// Nothing if the timing is early and two objects clash, since one may have been read by then.
    std::optional<ScorePart> load() {
        while (!waiting_.empty()) {
            const std::size_t first = units_.size();
            parseWave(takeWave());
            for (const auto& unit : std::span(units_).subspan(first)) {
                if (index_.add(*unit, warnings_) && timing_ == Timing::early) {
                    return std::nullopt;
                }
                for (const Stub& stub : unit->stubs) {
                    stubs_.emplace(stub.key, &stub);
                }
            }
        }
        readTheRest();
        ScorePart whole = joiner_.take();
        warnOfBrokenNesting();
        whole.warnings.insert(whole.warnings.begin(), warnings_.begin(), warnings_.end());
        return whole;
    }

private:
    const Stub* stubOf(const UnitFile& file) const {
        const auto found = stubs_.find(file.key);
        return file.nested && found != stubs_.end() ? found->second : nullptr;
    }

    /// The first category's units, but for nested ones whose place is not known yet.
    std::vector<UnitFile> takeWave() {
        const auto turnOf = [&](const UnitFile& file) {
            return std::pair(file.nested && stubOf(file) == nullptr, file.category);
        };
        const auto turn = turnOf(std::ranges::min(waiting_, {}, turnOf));
        const auto wave = std::ranges::stable_partition(
            waiting_, [&](const UnitFile& file) { return turnOf(file) != turn; });
        std::vector<UnitFile> taken(wave.begin(), wave.end());
        waiting_.erase(wave.begin(), wave.end());
        return taken;
    }

    void parseWave(const std::vector<UnitFile>& wave) {
        const std::size_t first = units_.size();
        units_.resize(first + wave.size());
        parallelFor(wave.size(), jobs_, [&](std::size_t at, int) {
            const UnitFile& file = wave[at];
            auto& unit = units_[first + at];
            unit = std::make_unique<WorkUnit>(file, stubOf(file), project_.platform);
            const bool early = timing_ == Timing::early && file.category != Category::shared &&
                               !unit->isInContainer();
            joiner_.add(first + at, early ? readEarly(*unit) : ScorePart{});
        });
    }

    /// Empty if it needs an object that is not known yet.
    ScorePart readEarly(WorkUnit& unit) const {
        ObjectTable own(unit.objects.size());
        for (const Object& object : unit.objects) {
            own.add(object.key, object);
        }
        Reading reading{project_, index_, unit, &own};
        reading.score.nodes.reserve(2 * unit.objects.size());
        reading.score.media.reserve(unit.objects.size());
        for (const Object& object : unit.objects) {
            readObject(object, reading);
            if (reading.missed) {
                return {};
            }
        }
        unit.release();
        return {std::move(reading.score), std::move(reading.warnings)};
    }

    void readTheRest() {
        parallelFor(units_.size(), jobs_, [&](std::size_t at, int) {
            Reading reading{project_, index_, *units_[at]};
            if (reading.unit.xml) {
                for (const Object& object : reading.unit.objects) {
                    readObject(object, reading);
                }
            }
            joiner_.add(units_.size() + at,
                        {std::move(reading.score), std::move(reading.warnings)});
        });
    }

    void warnOfBrokenNesting() {
        const auto warn = [&](const WorkUnit& unit, std::string object, std::string message) {
            warnings_.push_back({.severity = Severity::warning,
                                 .kind = DiagnosticKind::missingWorkUnit,
                                 .message = std::move(message),
                                 .file = unit.file,
                                 .object = std::move(object),
                                 .cure = "let a sync finish, or get it from version control"});
        };
        for (const auto& unit : units_) {
            if (unit->isOrphan) {
                warn(*unit, {},
                     "is nested in a work unit that is missing or does not list it, so it "
                     "inherits nothing");
            }
            for (const Stub& stub : unit->stubs) {
                const Object* root = index_.find(stub.key);
                if (root == nullptr || root->parent != stub.parent) {
                    warn(*unit, stub.parentPath + '\\' + stub.name,
                         "is a nested work unit whose file is missing or belongs elsewhere");
                }
            }
        }
    }

    const ProjectFile& project_;
    std::vector<UnitFile> waiting_;
    int jobs_;
    Timing timing_;
    std::vector<std::unique_ptr<WorkUnit>> units_;
    std::map<GuidKey, const Stub*> stubs_;
    ObjectIndex index_;
    ScoreJoiner joiner_;
    std::vector<Diagnostic> warnings_;
};

} // namespace
} // namespace project

Score readProject(const std::filesystem::path& wproj, const ProjectOptions& options,
                  Diagnostics& diagnostics) {
    using namespace project;
    const ProjectFile settings = readProjectFile(wproj, options, diagnostics);
    const std::vector<UnitFile> files = surveyWorkUnits(wproj, diagnostics);
    auto whole = Loader(settings, files, options.jobs, Loader::Timing::early).load();
    if (!whole) {
        whole = Loader(settings, files, options.jobs, Loader::Timing::afterAll).load();
    }
    auto& [score, warnings] = whole.value();
    for (Diagnostic& warning : warnings) {
        diagnostics.add(std::move(warning));
    }
    score.filtersUseHighest = settings.filtersUseHighest;
    score.engineBuffer = settings.engineBuffer;
    score.platform = settings.platform;
    score.files = {toUtf8(wproj)};
    for (const UnitFile& file : files) {
        score.files.push_back(toUtf8(file.path));
    }
    finishScore(score);
    return std::move(score);
}

} // namespace segue
