#include "bridge/temporary_bank.hpp"

#include "app/names/binding.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "readers/bank/bank_reader.hpp"

#include <fmt/format.h>

#include <random>
#include <set>

namespace segue {
namespace {

/// The GUIDs of all that some jobs start.
struct Started {
    std::set<std::string> events;
    std::set<std::string> objects;

    void add(const Score& score, const Action& action) {
        if (action.type == Action::Type::postEvent) {
            events.insert(score.events.at(action.target).identity.guid);
        } else if (action.type == Action::Type::play) {
            objects.insert(score.nodes.at(action.target).identity.guid);
        }
    }
};

Started startedBy(const NameIndex& names, std::span<const Job> jobs) {
    const Score& score = names.score();
    Started started;
    // The render will say the same.
    Diagnostics ignored;
    for (const Job& job : jobs) {
        started.add(score, startAction(resolveTarget(names, job.target, ignored)));
        for (const TimedChange& timed : job.script.at) {
            for (const Action& action : bindChange(names, timed.change, timed.ramp, ignored)) {
                started.add(score, action);
            }
        }
    }
    return started;
}

/// Deletes by name, because an Event can come to exist although the answer with its id is lost.
class EventRemover {
public:
    EventRemover(const wwise::Authoring& authoring, std::string name, Diagnostics& diagnostics)
        : authoring_(authoring), name_(std::move(name)), diagnostics_(diagnostics) {}
    EventRemover(const EventRemover&) = delete;
    EventRemover& operator=(const EventRemover&) = delete;

    ~EventRemover() {
        try {
            authoring_.remove("Event:" + name_);
        } catch (const Error& error) {
            if (created || error.diagnostic.kind != DiagnosticKind::wwiseRefused) {
                diagnostics_.add({.kind = DiagnosticKind::wwiseLeftover,
                                  .message = "this temporary Event may be left in the project: " +
                                             error.diagnostic.message,
                                  .object = name_,
                                  .cure = "delete it in Wwise"});
            }
        }
    }

    bool created = false;

private:
    const wwise::Authoring& authoring_;
    std::string name_;
    Diagnostics& diagnostics_;
};

void throwIfCancelled(const Progress& progress) {
    if (progress && !progress(0)) {
        throw cancelled();
    }
}

} // namespace

TemporaryBank::TemporaryBank(const wwise::Authoring& authoring, const Source& project,
                             std::span<const Job> jobs, Diagnostics& diagnostics,
                             const Progress& progress) {
    const Started started = startedBy(project.names(), jobs);
    const auto platform = authoring.platform(project.options().platform);
    files_.folder = platform.bankFolder;
    files_.name = fmt::format("Segue_Temporary_{:08x}", std::random_device{}());
    throwIfCancelled(progress);
    {
        std::vector<std::string> events(started.events.begin(), started.events.end());
        std::optional<EventRemover> remover;
        if (!started.objects.empty()) {
            std::vector<wwise::EventAction> plays;
            plays.reserve(started.objects.size());
            for (const std::string& object : started.objects) {
                plays.push_back({.target = object});
            }
            const auto name = files_.name + "_Play";
            remover.emplace(authoring, name, diagnostics);
            events.push_back(authoring.createEvent(name, plays, "Safe to delete.").guid);
            remover->created = true;
        }
        throwIfCancelled(progress);
        authoring.generateBank(files_.name, events, platform, diagnostics);
    }
    throwIfCancelled(progress);

    // Voices give one bank for each language, in a folder of that name.
    const auto language = project.options().language.empty() ? std::string("English(US)")
                                                             : project.options().language;
    std::optional<std::filesystem::path> bank;
    for (const auto& file : files_.list()) {
        if (file.extension() == ".bnk" &&
            (!bank || equalsIgnoringCase(toUtf8(file.parent_path().filename()), language))) {
            bank = file;
        }
    }
    if (!bank) {
        throw Error({.kind = DiagnosticKind::wwiseRefused,
                     .message = fmt::format("Wwise wrote no {}.bnk here", files_.name),
                     .file = toUtf8(files_.folder),
                     .cure = "see the SoundBank Generation log in Wwise"});
    }
    const BankOptions options{.language = project.options().language,
                              .mediaFolders = {platform.mediaFolder, platform.bankFolder},
                              .names = &project.score()};
    source_.emplace(readBanks(*bank, options, diagnostics), SourceKind::banks, *bank);
}

std::vector<std::filesystem::path> TemporaryBank::Files::list() const {
    std::vector<std::filesystem::path> found;
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator entry(folder, error), end;
         !error && entry != end; entry.increment(error)) {
        if (entry->path().stem() == name) {
            found.push_back(entry->path());
        }
        if (entry.depth() > 0) {
            entry.disable_recursion_pending();
        }
    }
    std::ranges::sort(found);
    return found;
}

TemporaryBank::Files::~Files() {
    for (const auto& file : list()) {
        std::error_code ignored;
        std::filesystem::remove(file, ignored);
    }
}

} // namespace segue
