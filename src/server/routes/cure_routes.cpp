// Hearing a seam and its cure, the evidence for a finding, and applying cures.

#include "server/routes/routes.hpp"

#include "app/checking/seam_command.hpp"
#include "app/fixing/fixing.hpp"
#include "app/listening/cure.hpp"
#include "base/files.hpp"
#include "bridge/connect.hpp"
#include "bridge/live_fix.hpp"

namespace segue::server {
namespace {

Json shelveSeam(PageState& page, const std::shared_ptr<const Source>& source,
                const JudgedSeam& judged) {
    return shelveTake(page, source,
                      passageOf(source->score(), source->media(), judged, fromSeconds(8)));
}

/// From the source as it is now, so that a fix is heard before the check has caught up with it.
Reply playSeam(PageState& page, const Json& arguments) {
    auto [judged, reading] = page.review.seam(arguments.at("id").get<std::string>());
    const Workspace::Status now = page.workspace.status();
    if (now.reading != reading) {
        for (const ShortId id : {judged.seam.owner, judged.seam.from, judged.seam.to}) {
            if (id != nothing && now.source->score().node(id) == nullptr) {
                throw Error({.kind = DiagnosticKind::noSeam,
                             .message = "the music of this seam is no longer in the source",
                             .cure = "bring its file back, or choose something else"});
            }
        }
        judged.seam = findAgain(*now.source, judged.seam);
    }
    Json json = shelveSeam(page, now.source, judged);
    json["command"] = commandFor(*now.source, judged.seam);
    return jsonReply(json);
}

Reply playCure(PageState& page, const Json& arguments) {
    auto [finding, source] = findingFrom(page, arguments);
    JudgedSeam judged = page.review.seam(arguments.at("id").get<std::string>()).judged;
    finding.example = judged.seam;
    const std::optional<CuredSeam> cured = withCure(*source, finding);
    if (!cured) {
        throw Error({.kind = DiagnosticKind::noCure, .message = "this cure cannot be played"});
    }
    judged.seam = cured->seam;
    return jsonReply(shelveSeam(page, cured->source, judged));
}

Reply sendStems(PageState& page, const Json& arguments) {
    const auto [finding, source] = findingFrom(page, arguments);
    const std::optional<SegmentStems> stems = stemsOf(*source, finding);
    return jsonReply(stems ? stemsJson(*stems) : Json());
}

Reply sendLoudness(PageState& page, const Json& arguments) {
    const auto take = page.takes.find(countFrom(arguments.at("take")));
    return jsonReply(curvesJson(loudnessAroundSeam(take->passage(), take->source().media())));
}

/// The cures are those of a check of all of the source as it is now, so they are refused if they
/// are not the `changes` that the user was shown.
FixPlan planAskedFix(PageState& page, const Json& arguments) {
    Tasks::Running task(page.tasks, arguments.value("task", ""));
    page.review.checkOnce(page.checkRequest(Json::array()), task.progress());
    std::shared_ptr<const Source> source;
    CheckReport before;
    page.review.read(Scope(), [&](const Review::Result& result) {
        source = result.source;
        before = {.source = result.report.source, .findings = result.report.findings};
    });
    const FixRequest request{.ids = arguments.value("findings", std::vector<std::string>{}),
                             .takesAll = arguments.value("all", false),
                             .takesAdvice = arguments.value("unverified", false)};
    FixPlan plan = planFix(source, std::move(before), request, task.progress());
    if (arguments.contains("changes") &&
        arguments["changes"] != Json(describeEdits(*source, plan.edits()))) {
        throw Error({.kind = DiagnosticKind::changedSince,
                     .message = "the cure is no longer the one on show, so nothing was changed",
                     .cure = "check everything, and hear it again"});
    }
    return plan;
}

std::optional<wwise::Authoring> runningWwise(PageState& page, const Source& source) {
    const std::optional<int> port = page.shown().opening.wwisePort;
    return port && source.kind() == SourceKind::project
               ? std::optional(connectToProject(*port, source.path()))
               : std::nullopt;
}

/// At once, so that the user need not wait for the watch to notice.
Json filesReadAgain(PageState& page, std::span<const std::filesystem::path> files) {
    if (!files.empty()) {
        page.workspace.readAgain();
    }
    Json names = Json::array();
    std::ranges::transform(files, std::back_inserter(names), toUtf8);
    return names;
}

Reply applyCures(PageState& page, const Json& arguments) {
    const FixPlan plan = planAskedFix(page, arguments);
    const std::optional<wwise::Authoring> authoring = runningWwise(page, *plan.source);
    const LiveFix done =
        authoring ? fixThroughWwise(*authoring, plan) : LiveFix{.files = applyFix(plan)};
    return jsonReply({{"cures", plan.cures.size()},
                      {"inWwise", done.inWwise},
                      {"isSaved", done.isSaved},
                      {"files", filesReadAgain(page, done.files)}});
}

Reply undoLastFix(PageState& page, const Json& /*arguments*/) {
    const auto source = page.workspace.source();
    if (const std::optional<wwise::Authoring> authoring = runningWwise(page, *source)) {
        requireSaved(*authoring);
    }
    return jsonReply({{"files", filesReadAgain(page, undoFix(source->path()))}});
}

Reply sendLastFix(PageState& page, const Json& /*arguments*/) {
    const std::optional<std::string> title = lastFixOf(*page.workspace.source());
    return jsonReply({{"lastFix", title ? Json(*title) : Json()}});
}

} // namespace

std::vector<Route> cureRoutes() {
    return {{"POST", "api/seam", playSeam},  {"POST", "api/cure", playCure},
            {"GET", "api/stems", sendStems}, {"GET", "api/loudness", sendLoudness},
            {"POST", "api/fix", applyCures}, {"POST", "api/undo", undoLastFix},
            {"GET", "api/fix", sendLastFix}};
}

} // namespace segue::server
