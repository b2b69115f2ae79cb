#include "readers/bank/files/bank_folder.hpp"

#include "base/text.hpp"
#include "readers/bank/files/bank_search.hpp"
#include "readers/bank/names/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace segue::bank {
namespace {

namespace fs = std::filesystem;

/// Among the folders between `top` and `file`: the one whose name has that hash, else the first
/// that is not one of those that Wwise makes for itself.
std::string languageFolder(const fs::path& file, const fs::path& top, ShortId hash = 0) {
    const fs::path between = file.lexically_relative(top).parent_path();
    for (const fs::path& part : between) {
        if (hashName(toUtf8(part)) == hash) {
            return toUtf8(part);
        }
    }
    for (const fs::path& part : between) {
        const std::string name = toUtf8(part);
        const auto is = [&](const char* own) { return equalsIgnoringCase(name, own); };
        if (parseId(name) == 0 &&
            std::ranges::none_of(std::array{"Media", "Event", "Bus", "SFX"}, is)) {
            return name;
        }
    }
    return "";
}

/// Sorts the files of the root and of the media folders, in every language.
class FolderScan {
public:
    FolderScan(BankFolder& result, const fs::path& asked) : result_(result), asked_(asked) {}

    void add(const fs::path& file, const fs::path& top) {
        const std::string extension = extensionOf(file);
        if (extension == ".wem") {
            if (const ShortId id = parseId(toUtf8(file.stem())); id != 0) {
                result_.streams.push_back({id, {toUtf8(file)}, languageFolder(file, top)});
            }
        } else if (extension == ".bnk") {
            result_.files.push_back(toUtf8(file));
            addLooseBank(file, top);
        } else if (extension == ".pck") {
            result_.files.push_back(toUtf8(file));
            addPackage(file);
        } else if (extension == ".xml" || extension == ".json" || extension == ".txt") {
            texts_.push_back(file);
        }
    }

    void finish() {
        result_.streams.insert(result_.streams.end(), packaged_.begin(), packaged_.end());
        for (const fs::path& file : texts_) {
            if (bankStems_.contains(fs::path(file).replace_extension()) ||
                equalsIgnoringCase(toUtf8(file.stem()), "SoundbanksInfo")) {
                result_.metadata.push_back(file);
            }
        }
    }

private:
    /// Goes by the folders on the file's path, since the file itself may be a link to elsewhere.
    bool isAsked(const fs::path& file) const {
        std::error_code ignored;
        fs::path at = file;
        for (int level = 0; level <= levelsBelowRoot + 1; ++level, at = at.parent_path()) {
            if (fs::equivalent(at, asked_, ignored)) {
                return true;
            }
        }
        return false;
    }

    void addBank(StoredFile bank, bool asked) {
        (asked || bank.id == initBankId ? result_.banks : result_.neighbours)
            .push_back(std::move(bank));
    }

    void addLooseBank(const fs::path& file, const fs::path& top) {
        StoredFile bank{.place = {toUtf8(file)}};
        try {
            const BankHeader header = readBankHeader(bank.place);
            bank.id = header.id;
            bank.language = header.isLocalized() ? languageFolder(file, top, header.language) : "";
        } catch (const Error&) {
            // It fails again, and is reported, if it is ever read.
            bank.id = hashName(toUtf8(file.stem()));
        }
        bankStems_.insert(fs::path(file).replace_extension());
        addBank(std::move(bank), isAsked(file));
    }

    void addPackage(const fs::path& file) {
        const bool asked = isAsked(file);
        try {
            Package package = readPackage(toUtf8(file));
            for (StoredFile& bank : package.banks) {
                addBank(std::move(bank), asked);
            }
            packaged_.insert(packaged_.end(), package.streams.begin(), package.streams.end());
        } catch (const Error& error) {
            result_.problems.push_back(error.diagnostic);
            result_.problems.back().severity = asked ? Severity::error : Severity::warning;
        }
    }

    BankFolder& result_;
    const fs::path& asked_;
    std::vector<StoredFile> packaged_;
    std::vector<fs::path> texts_;
    std::set<fs::path> bankStems_;
};

std::string chooseLanguage(const BankFolder& folder, const std::string& wanted) {
    const auto languagesOf = [](std::initializer_list<const std::vector<StoredFile>*> lists) {
        std::map<std::string, std::string> byLowerCase;
        for (const std::vector<StoredFile>* files : lists) {
            for (const StoredFile& file : *files) {
                byLowerCase.emplace(toLower(file.language), file.language);
            }
        }
        byLowerCase.erase("");
        return byLowerCase;
    };
    auto languages = languagesOf({&folder.banks});
    if (languages.empty() || !wanted.empty()) {
        languages = languagesOf({&folder.banks, &folder.neighbours, &folder.streams});
    }
    if (languages.empty() || languages.contains(toLower(wanted))) {
        return wanted;
    }
    if (wanted.empty()) {
        return languages.contains("english(us)") ? "English(US)" : languages.begin()->second;
    }
    std::vector<std::string> names;
    names.reserve(languages.size());
    for (const auto& language : languages) {
        names.push_back(language.second);
    }
    throw Error({.kind = DiagnosticKind::unknownLanguage,
                 .message = fmt::format("there are no files in the language \"{}\"", wanted),
                 .file = toUtf8(folder.root),
                 .cure = fmt::format("choose one of: {}", fmt::join(names, ", "))});
}

/// A localized bank that was asked for stands for its twin in the chosen language.
void keepLanguage(BankFolder& folder) {
    const auto isForeign = [&](const StoredFile& bank) {
        return !bank.language.empty() && !equalsIgnoringCase(bank.language, folder.language);
    };
    std::erase_if(folder.neighbours, isForeign);
    for (StoredFile& bank : folder.banks) {
        const auto twin = std::ranges::find(folder.neighbours, bank.id, &StoredFile::id);
        if (isForeign(bank) && twin != folder.neighbours.end()) {
            bank = *twin;
            folder.neighbours.erase(twin);
        }
    }
    std::erase_if(folder.banks, isForeign);
}

/// A sync or a merge leaves a copy beside a bank, which has its id but no longer its name.
void leaveOutCopies(std::vector<StoredFile>& banks, std::vector<Diagnostic>& problems) {
    const auto placeOf = [](const StoredFile& bank) {
        return std::pair(bank.id, toPath(bank.place.file).parent_path());
    };
    const auto hasOwnName = [](const StoredFile& bank) {
        return hashName(toUtf8(toPath(bank.place.file).stem())) == bank.id;
    };
    std::map<std::pair<ShortId, fs::path>, std::string> originals;
    for (const StoredFile& bank : banks) {
        if (hasOwnName(bank)) {
            originals.emplace(placeOf(bank), bank.place.file);
        }
    }
    std::erase_if(banks, [&](const StoredFile& bank) {
        const auto original = originals.find(placeOf(bank));
        if (original == originals.end() || hasOwnName(bank) || bank.place.size != 0) {
            return false;
        }
        problems.push_back({.severity = Severity::warning,
                            .kind = DiagnosticKind::duplicateId,
                            .message = fmt::format("is a copy of the bank {}, so it is left out",
                                                   original->second),
                            .file = bank.place.file,
                            .cure = "move it out of the folder, or name it alone as the source"});
        return true;
    });
}

} // namespace

BankFolder findBankFiles(const fs::path& source, const BankOptions& options) {
    const bool sourceIsFolder = isFolder(source);
    if (!sourceIsFolder) {
        const InputFile mustOpen(source);
    }
    const fs::path asked = sourceIsFolder ? choosePlatform(source, options.platform) : source;
    BankFolder folder{.root = findRoot(sourceIsFolder ? asked : asked.parent_path())};
    FolderScan scan(folder, asked);
    for (const fs::path& file : listFiles(folder.root, levelsBelowRoot)) {
        scan.add(file, folder.root);
    }
    for (const fs::path& mediaFolder : options.mediaFolders) {
        if (!isFolder(mediaFolder)) {
            throw Error({.kind = DiagnosticKind::noFolder,
                         .message = "this media folder does not exist",
                         .file = toUtf8(mediaFolder),
                         .cure = "give the folder that holds the streamed .wem or .pck files"});
        }
        for (const fs::path& file : listFiles(mediaFolder, levelsBelowRoot)) {
            if (extensionOf(file) != ".bnk") {
                scan.add(file, mediaFolder);
            }
        }
    }
    scan.finish();
    if (asked == folder.root) {
        folder.wholeBuild.emplace();
        for (const StoredFile& bank : folder.banks) {
            folder.wholeBuild->insert(bank.id);
        }
    }
    folder.language = chooseLanguage(folder, options.language);
    keepLanguage(folder);
    leaveOutCopies(folder.banks, folder.problems);
    return folder;
}

} // namespace segue::bank
