# The command itself knows what may come next: see `clarion --complete`.
function __clarion_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l answer ($words[1] --complete $words[2..] "$typed" 2>/dev/null)
    switch "$answer[1]"
        case words
            printf '%s\n' $answer[2..]
        case files
            __fish_complete_path "$typed"
        case folders
            __fish_complete_directories "$typed"
        case 'program *'
            set -l start (math (string replace 'program ' '' $answer[1]) + 2)
            complete --do-complete (string join ' ' -- (string escape -- $words[$start..]) "$typed")
    end
end
complete --command clarion --no-files --arguments '(__clarion_complete)'
