#include "readers/bank/bank_reader.hpp"

#include "readers/bank/clip_ends.hpp"
#include "readers/bank/object_pool.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue {
namespace {

using Role = bank::ObjectPool::Role;

/// Reads banks one by one, so that a damaged one costs only what it holds.
class BankLoader {
public:
    BankLoader(bank::MediaFinder& media, std::vector<Diagnostic> earlierProblems)
        : problems(std::move(earlierProblems)), media_(media) {}

    void load(const bank::StoredFile& stored, Role role) {
        try {
            const bank::BankFile file = bank::readBankFile(stored.place);
            std::vector<bank::BankObject> objects = bank::readObjects(file);
            const bool isInit = file.header.id == bank::initBankId;
            if (!hasInit) {
                bank::readGlobalSettings(file, score);
            }
            pool.add(std::move(objects), role);
            media_.addEmbedded(file);
            // Wwise 2022.1 writes version 145, and its previews 144.
            score.engineBuffer =
                file.header.format.version >= 144 ? newerEngineBuffer : olderEngineBuffer;
            hasInit = hasInit || isInit;
            hasContent = hasContent || (!isInit && role == Role::wanted);
            if (score.files.empty() || score.files.back() != file.file) {
                score.files.push_back(file.file);
            }
        } catch (const Error& error) {
            problems.push_back(error.diagnostic);
            problems.back().severity = role == Role::wanted ? Severity::error : Severity::warning;
        }
    }

    Score score;
    bank::ObjectPool pool;
    std::vector<Diagnostic> problems;
    bool hasInit = false;
    /// A bank that was asked for, other than Init.bnk, has been read.
    bool hasContent = false;

private:
    bank::MediaFinder& media_;
};

void reportProblems(const BankLoader& loader, const std::filesystem::path& source,
                    Diagnostics& diagnostics) {
    const auto failure = std::ranges::find(loader.problems, Severity::error, &Diagnostic::severity);
    if (!loader.hasContent && failure != loader.problems.end()) {
        throw Error(*failure);
    }
    if (!loader.hasContent && !loader.hasInit) {
        throw Error(
            {.kind = DiagnosticKind::noBanks,
             .message = "it holds no SoundBank",
             .file = toUtf8(source),
             .cure = "give the folder of the banks; packages in it are searched for media"});
    }
    for (const Diagnostic& problem : loader.problems) {
        diagnostics.add(problem);
    }
    if (!loader.hasInit) {
        diagnostics.add({.severity = Severity::warning,
                         .kind = DiagnosticKind::missingInitBank,
                         .message = "without Init.bnk, the busses with their volumes and effects, "
                                    "the states' transition times and the game parameters' "
                                    "defaults are not rendered",
                         .file = toUtf8(source),
                         .cure = "put Init.bnk beside the other banks"});
    }
}

/// Nothing else would show that their events are lost.
void reportAbsentBanks(const bank::BankFolder& folder, const bank::Names& names,
                       Diagnostics& diagnostics) {
    std::vector<std::string> absent;
    for (const auto& [key, identity] : names.objects) {
        if (key.first == bank::Names::Kind::bank && folder.wholeBuild &&
            !folder.wholeBuild->contains(identity.id) && identity.id != bank::initBankId) {
            absent.push_back(identity.name);
        }
    }
    if (absent.empty()) {
        return;
    }
    const std::string others =
        absent.size() > 1 ? fmt::format(" and {} more", absent.size() - 1) : "";
    diagnostics.add({.severity = Severity::warning,
                     .kind = DiagnosticKind::missingBank,
                     .message = fmt::format("lacks the bank {}{} that its SoundbanksInfo lists",
                                            std::ranges::min(absent), others),
                     .file = toUtf8(folder.root),
                     .cure = "let a sync finish, or generate the SoundBanks again"});
}

/// Those that hold no objects too, so that no output replaces one.
void addOtherFiles(const bank::BankFolder& folder, std::vector<std::string>& files) {
    std::set<std::string> others(folder.files.begin(), folder.files.end());
    std::ranges::transform(folder.metadata, std::inserter(others, others.end()), toUtf8);
    for (const std::string& file : files) {
        others.erase(file);
    }
    files.insert(files.end(), others.begin(), others.end());
}

} // namespace

Score readBanks(const std::filesystem::path& source, const BankOptions& options,
                Diagnostics& diagnostics) {
    const bank::BankFolder folder = bank::findBankFiles(source, options);
    const bank::Names names = bank::readNames(folder.metadata, diagnostics);
    bank::MediaFinder media(folder, names);
    BankLoader loader(media, folder.problems);
    // Messages about the whole source name its first file, which should not be Init.bnk.
    for (const bool init : {false, true}) {
        for (const bank::StoredFile& stored : folder.banks) {
            if ((stored.id == bank::initBankId) == init) {
                loader.load(stored, Role::wanted);
            }
        }
    }
    if (loader.pool.lacksSomething(media)) {
        for (const bank::StoredFile& stored : folder.neighbours) {
            loader.load(stored, Role::spare);
        }
    }
    reportProblems(loader, source, diagnostics);
    reportAbsentBanks(folder, names, diagnostics);

    Score score = std::move(loader.score);
    addOtherFiles(folder, score.files);
    const std::vector<ShortId> mediaIds = loader.pool.moveInto(score, media);
    finishScore(score);
    bank::restoreClipEnds(score);
    bank::applyNames(names, options.names, mediaIds, score);
    return score;
}

} // namespace segue
