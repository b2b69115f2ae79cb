#include "server/handover.hpp"

#include "base/environment.hpp"
#include "base/files.hpp"
#include "server/http.hpp"
#include "server/requests.hpp"

#include <fmt/format.h>

namespace segue::server {
namespace {

/// Only this user may read it, because its files hold tokens.
std::filesystem::path advertisementFolder() {
    return cacheFolder() / "pages";
}

/// The latest first.
std::vector<std::filesystem::path> advertisements() {
    std::multimap<std::filesystem::file_time_type, std::filesystem::path, std::greater<>> byTime;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(advertisementFolder(), ignored)) {
        byTime.emplace(entry.last_write_time(ignored), entry.path());
    }
    std::vector<std::filesystem::path> files;
    for (const auto& [time, file] : byTime) {
        files.push_back(file);
    }
    return files;
}

std::optional<Handover> offer(const std::filesystem::path& advertisement, const Opening& opening) {
    const Json address = Json::parse(readFile(advertisement));
    const int port = address.at("port").get<int>();
    const auto root = address.at("root").get<std::string>();
    const std::optional<Reply> reply = askLoopback(
        port, {.method = "POST", .path = root + "api/show", .body = toText(openingJson(opening))});
    if (reply && reply->status == 422) {
        throw Error(diagnosticFrom(Json::parse(reply->body).at("error")));
    }
    if (!reply || reply->status != 200) {
        return std::nullopt;
    }
    return Handover{pageUrl(port, root), Json::parse(reply->body).at("isPageOpen").get<bool>()};
}

} // namespace

Advertisement::Advertisement(const PageServer& server) {
    const std::filesystem::path folder = advertisementFolder();
    try {
        std::filesystem::create_directories(folder);
        std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
        file_ = folder / fmt::format("{}.json", server.port());
        writeFile(file_,
                  toText({{"version", 1}, {"port", server.port()}, {"root", server.root()}}));
    } catch (const std::runtime_error&) {
        file_.clear();
    }
}

Advertisement::~Advertisement() {
    std::error_code ignored;
    std::filesystem::remove(file_, ignored);
}

std::optional<Handover> handOver(const Opening& opening) {
    for (const std::filesystem::path& advertisement : advertisements()) {
        std::optional<Handover> handover;
        try {
            handover = offer(advertisement, opening);
        } catch (const Json::exception&) {
            // The file is damaged, or another program has the port by now.
            handover.reset();
        }
        if (handover) {
            return handover;
        }
        // Its server was killed.
        std::error_code ignored;
        std::filesystem::remove(advertisement, ignored);
    }
    return std::nullopt;
}

} // namespace segue::server
