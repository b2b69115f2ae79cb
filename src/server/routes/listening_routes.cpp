#include "server/routes/routes.hpp"

#include "app/checking/seam_command.hpp"
#include "app/listening/other_joins.hpp"
#include "base/text.hpp"
#include "server/requests.hpp"

namespace segue::server {
namespace {

ShortId shortIdFrom(const Json& value) {
    return static_cast<ShortId>(countFrom(value));
}

/// Each list is of ids with commas between them.
TrackChoice trackChoiceFrom(const Json& arguments) {
    const auto idsOf = [&](const char* name) {
        const std::string text = arguments.value(name, "");
        std::set<ShortId> ids;
        for (const std::string_view id : split(text, ',')) {
            if (!id.empty()) {
                ids.insert(shortIdFrom(id));
            }
        }
        return ids;
    };
    return {idsOf("muted"), idsOf("soloed")};
}

Reply sendBlock(PageState& page, const Json& arguments) {
    Solo solo{.tracks = trackChoiceFrom(arguments)};
    if (const std::string side = arguments.value("side", "both"); side != "both") {
        solo.mark = static_cast<std::size_t>(countFrom(arguments.at("mark")));
        solo.side = side == "outgoing" ? SeamSide::outgoing : SeamSide::incoming;
    }
    const auto take = page.takes.find(countFrom(arguments.at("take")));
    return floatsReply(*take->block(countFrom(arguments.at("block")), solo));
}

Reply sendPeaks(PageState& page, const Json& arguments) {
    Tasks::Running task(page.tasks, arguments.value("task", ""));
    const auto take = page.takes.find(countFrom(arguments.at("take")));
    return floatsReply(take->scan(task.progress(), trackChoiceFrom(arguments)));
}

Reply listOtherJoins(PageState& page, const Json& arguments) {
    Tasks::Running task(page.tasks, arguments.value("task", ""));
    const auto take = page.takes.find(countFrom(arguments.at("take")));
    const Score& score = take->source().score();
    const Target target = targetFrom(score, arguments.at("target"));
    return jsonReply(joinsJson(score, otherJoins(score, take->source().media(), target,
                                                 take->passage(), task.progress())));
}

Reply playJoin(PageState& page, const Json& arguments) {
    Tasks::Running task(page.tasks, arguments.value("task", ""));
    const auto source = page.workspace.source();
    const Score& score = source->score();
    const Json& key = arguments.at("join");
    const JudgedSeam found = findJoin(
        score, source->media(), targetFrom(score, arguments.at("target")),
        {shortIdFrom(key.at(0)), shortIdFrom(key.at(1)), shortIdFrom(key.at(2))}, task.progress());
    Json json = shelveTake(page, source, passageOf(score, source->media(), found, fromSeconds(8)));
    json["command"] = commandFor(*source, found.seam);
    return jsonReply(json);
}

} // namespace

std::vector<Route> listeningRoutes() {
    return {{"GET", "api/audio", sendBlock},
            {"POST", "api/peaks", sendPeaks},
            {"POST", "api/joins", listOtherJoins},
            {"POST", "api/join", playJoin}};
}

} // namespace segue::server
