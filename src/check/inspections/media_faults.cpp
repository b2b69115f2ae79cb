#include "check/inspections/inspection.hpp"
#include "check/music/sound_loops.hpp"

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "check/window/window.hpp"
#include "score/media_indexes.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

/// A segment or a sound.
struct MediaUser {
    const Node* node = nullptr;
    std::set<MediaIndex> media;
    std::vector<std::string> silentFiles;
};

std::vector<MediaUser> mediaUsersOf(const Inspection& inspection) {
    std::vector<MediaUser> users;
    for (const Node* node : inspection.nodes) {
        MediaUser user{node};
        const auto add = [&](MediaIndex media) { user.media.insert(media); };
        if (node->as<Sound>()) {
            forEachMediaIndex(*node, add);
        }
        for (const ShortId track : node->as<Segment>() ? node->children : std::vector<ShortId>{}) {
            forEachMediaIndex(*inspection.score.node(track), add);
        }
        if (!user.media.empty()) {
            users.push_back(std::move(user));
        }
    }
    return users;
}

/// A stem that rests through a segment is ordinary, and so is a pause that is named as one.
void reportSilence(Inspection& inspection, const MediaUser& user) {
    const bool isWhole = user.silentFiles.size() == user.media.size();
    const std::string names = listed(user.silentFiles);
    const bool isMeant =
        foldName(names + user.node->identity.name).find("silen") != std::string::npos;
    Finding finding;
    finding.severity = isWhole && !isMeant ? Severity::error : Severity::note;
    finding.kind = DiagnosticKind::silentMedia;
    finding.message = fmt::format("{} {} nothing but silence", names,
                                  user.silentFiles.size() == 1 ? "holds" : "hold");
    finding.cure = "export it again with its tracks unmuted; if it is meant, accept this finding";
    inspection.report(user.node->identity, std::move(finding));
}

/// What Segue makes up for when it plays a file, a game does not.
void reportRemark(Inspection& inspection, const Node& user, const MediaSource& media,
                  const Diagnostic& remark) {
    Finding finding;
    static_cast<Diagnostic&>(finding) = remark;
    finding.cause = media.name;
    finding.message = fmt::format("{}: {}", media.name, remark.message);
    if (remark.kind == DiagnosticKind::estimatedTrim) {
        finding.kind = DiagnosticKind::mp3Padding;
        finding.message =
            media.name + " has no gapless tag, so other players play its padding as a gap";
        finding.cure = "encode it again from the original with LAME or FFmpeg, or as Ogg";
    }
    Cause& cause = inspection.report(user.identity, std::move(finding));
    if (cause.finding.kind == DiagnosticKind::mp3Padding ||
        remark.kind == DiagnosticKind::loopPoints) {
        cause.explains = explainsEdgesOf(user.identity.id);
    }
    if (remark.kind == DiagnosticKind::loopPoints && user.as<Sound>()) {
        explainOverlongLoop(inspection, user, cause.finding);
    }
}

} // namespace

void inspectMedia(Inspection& inspection) {
    std::vector<MediaUser> users = mediaUsersOf(inspection);
    parallelFor(users.size(), inspection.options.jobs, [&](std::size_t at, int) {
        for (const MediaIndex index : users[at].media) {
            if (const MediaSource& media = inspection.score.media[index];
                isSilentFile(media, inspection.media)) {
                users[at].silentFiles.push_back(media.name);
            }
        }
    });
    std::set<std::pair<std::string, DiagnosticKind>> reported;
    for (const MediaUser& user : users) {
        if (!user.silentFiles.empty()) {
            reportSilence(inspection, user);
        }
        for (const MediaIndex index : user.media) {
            const MediaSource& media = inspection.score.media[index];
            for (const Diagnostic& remark : inspection.media.info(media).remarks) {
                // Damage is reported with the media that are missing.
                if (remark.kind != DiagnosticKind::damagedMedia &&
                    reported.emplace(remark.file, remark.kind).second) {
                    reportRemark(inspection, *user.node, media, remark);
                }
            }
        }
    }
}

} // namespace segue
