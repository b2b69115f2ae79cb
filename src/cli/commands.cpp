#include "cli/command.hpp"

namespace segue::cli {

// Each is defined in its own file in commands/.
Command listCommand();
Command renderCommand();
Command planCommand();
Command checkCommand();
Command hearCommand();
Command fixCommand();
Command acceptCommand();
Command loopCommand();
Command diffCommand();
Command playCommand();
Command uiCommand();
Command addonCommand();
Command saveEventCommand();
Command completionCommand();
Command fromWwiseCommand();
Command manPageCommand();

const std::vector<Command>& commands() {
    static const std::vector<Command> list{
        listCommand(),      renderCommand(),     planCommand(),      checkCommand(),
        hearCommand(),      fixCommand(),        acceptCommand(),    loopCommand(),
        diffCommand(),      playCommand(),       uiCommand(),        addonCommand(),
        saveEventCommand(), completionCommand(), fromWwiseCommand(), manPageCommand(),
    };
    return list;
}

} // namespace segue::cli
