# Completion for bash. Every name comes from the program's own --help.
_afterglow() {
    local program=$1 word=$2 previous=$3 names
    if ((COMP_CWORD == 1)); then
        names="$("$program" --help | sed -n 's/^  \([a-z]*\)  *[A-Z].*/\1/p') --help --version"
    else
        local help
        help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null)
        if [[ $word == -* ]]; then
            names="$(sed -n 's/^  \(--[a-z0-9-]*\).*/\1/p' <<<"$help") --help"
        elif [[ $previous == "${COMP_WORDS[1]}" ]]; then # a first operand such as ls|verify|gc
            names=$(sed -n '1s/^Usage: afterglow [a-z]* \([a-z]*|[a-z|]*\) .*/\1/p' <<<"$help" | tr '|' ' ')
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$names" -- "$word")
}
complete -o default -F _afterglow afterglow
