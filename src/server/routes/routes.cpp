#include "server/routes/routes.hpp"

#include "app/checking/checking.hpp"
#include "base/text.hpp"
#include "server/requests.hpp"

namespace segue::server {
namespace {

const Route* findRoute(std::string_view method, std::string_view path) {
    static const std::array groups{sourceRoutes(), renderRoutes(), listeningRoutes(), checkRoutes(),
                                   cureRoutes(),   wwiseRoutes(),  loopRoutes()};
    for (const std::vector<Route>& group : groups) {
        for (const Route& candidate : group) {
            if (candidate.method == method && candidate.path == path) {
                return &candidate;
            }
        }
    }
    return nullptr;
}

Json argumentsOf(const Request& request) {
    if (request.method == "GET") {
        return request.query;
    }
    // Copying a value recurses as deep as it nests.
    const auto refuseDepth = [](int depth, Json::parse_event_t, const Json&) {
        constexpr int deepest = 16;
        if (depth > deepest) {
            throw Error(
                {.kind = DiagnosticKind::badRequest, .message = "the request nests too deeply"});
        }
        return true;
    };
    return Json::parse(request.body, refuseDepth);
}

Reply failure(int status, const Diagnostic& cause) {
    return {.status = status, .body = toText({{"error", diagnosticJson(cause)}})};
}

} // namespace

Reply route(PageState& page, std::string_view path, const Request& request) {
    const Route* found = findRoute(request.method, path);
    if (found == nullptr) {
        return failure(404, {.kind = DiagnosticKind::noRoute, .message = "there is no such route"});
    }
    try {
        return found->answer(page, argumentsOf(request));
    } catch (const Error& error) {
        return failure(422, error.diagnostic);
    } catch (const Json::exception& error) {
        return failure(400, {.kind = DiagnosticKind::badRequest, .message = error.what()});
    } catch (const std::exception& error) {
        return failure(500, {.kind = DiagnosticKind::internal, .message = error.what()});
    }
}

Reply jsonReply(const Json& json) {
    return {.body = toText(json)};
}

Reply floatsReply(std::span<const float> floats) {
    return {.type = "application/octet-stream",
            .body = {reinterpret_cast<const char*>(floats.data()), floats.size_bytes()}};
}

std::int64_t countFrom(const Json& value) {
    const std::optional<double> number =
        value.is_string() ? parseNumber(value.get<std::string>()) : value.get<double>();
    if (!number || *number < 0 || *number > 0x1p53 || *number != std::floor(*number)) {
        throw Error({.kind = DiagnosticKind::badRequest,
                     .message = toText(value) + " is not a whole number"});
    }
    return static_cast<std::int64_t>(*number);
}

std::optional<Scope> scopeFrom(const Json& arguments) {
    return arguments.contains("scope") ? std::optional(arguments["scope"].get<Scope>())
                                       : std::nullopt;
}

FindingOfSource findingFrom(PageState& page, const Json& arguments) {
    FindingOfSource found;
    page.review.read(scopeFrom(arguments), [&](const Review::Result& result) {
        found = {findingWithId(result.report, arguments.at("finding").get<std::string>()),
                 result.source};
    });
    return found;
}

Json shelveTake(PageState& page, const std::shared_ptr<const Source>& source, Passage passage) {
    const auto take = std::make_shared<Take>(source, std::move(passage));
    page.workspace.watchClosely(take->mediaFiles());
    Json json = passageJson(source->score(), source->media(), take->passage());
    json["blockLength"] = blockLength.count;
    json["peakLength"] = take->peakLength().count;
    json["take"] = page.takes.add(take);
    return json;
}

} // namespace segue::server
