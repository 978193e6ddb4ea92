# Nested named tuples and dictionaries as the library's analysis.

struct Histogram
    edges::Vector{Float64}
    yields::Vector{Float64}
    variances::Union{Vector{Float64},Nothing}
end

function Histogram(fields::Keywords)
    issubset((:edges, :yields), keys(fields)) &&
        issubset(keys(fields), (:edges, :yields, :variances)) ||
        fail(:invalid_argument, "a histogram has edges, yields and variances, not ",
             join(keys(fields), ", "))
    n_bins, variances = length(fields[:yields]), get(fields, :variances, nothing)
    return Histogram(double_vector(fields[:edges], n_bins + 1, "edges"),
                     double_vector(fields[:yields], n_bins, "yields"),
                     variances === nothing ? nothing :
                     double_vector(variances, n_bins, "variances"))
end

struct Analysis
    handle::Handle
    contents::Dict{String,Any}  # The table or Histogram of each source that has one.
end

function entries_of(@nospecialize(keyed), what::String)::Keywords
    keyed isa Keyed || fail(:wrong_type, what, " must be a named tuple or a dictionary, not ",
                            summary(keyed))
    return given(Symbol(key) => value for (key, value) in pairs(keyed))
end

# The analysis's entries, with those that are given as keywords, which leave `keywords`.
function take_entries!(keywords::Keywords, @nospecialize(analysis))::Keywords
    entries = haskey(keywords, :class) ? Keywords(:data => analysis) :
              entries_of(analysis, "an analysis")
    for key in (:on, :interest, :class, :class_names, :signal_class, :weight, :weights)
        haskey(keywords, key) && (entries[key === :weights ? :weight : key] = pop!(keywords, key))
    end
    return entries
end

function set_key!(analysis::Analysis, key::String, @nospecialize(value))::Nothing
    if value isa Keyed
        for (inner, entry) in entries_of(value, key)
            set_key!(analysis, "$key.$inner", entry)
        end
        return nothing
    end
    value isa Tuple{Real,Real} && occursin(".where.", key) &&
        fail(:invalid_argument, "the key '", key, "' has ", value, ", which could be a cut or two \
             values; write (min=", value[1], ", max=", value[2], ") or a vector")
    values = value isa Union{AbstractVector,Tuple} ? collect(Any, value) : Any[value]
    key in ("class_names", "signal_class") && map!(class_text, values, values)
    handle, count = analysis.handle, length(values)
    if all(item -> item isa Name, values)
        texts = String[String(item) for item in values]
        @checked sq_analysis_set_strings(handle::In, key::Cstring, texts::Ptr{Cstring},
                                         count::Int64)
    elseif all(item -> item isa Real, values)
        numbers = Vector{Float64}(values)
        @checked sq_analysis_set_doubles(handle::In, key::Cstring, numbers::Ptr{Float64},
                                         count::Int64)
    else
        fail(:wrong_type, "the key '", key, "' must hold only numbers or only names")
    end
    return nothing
end

is_file_list(value)::Bool =
    value isa Name || value isa Union{AbstractVector,Tuple} && all(file -> file isa Name, value)

# Takes a table or a histogram out of `entries`, and puts the name of its source in `files`.
# A table that is given again keeps its first name, as a file would.
function take_contents!(analysis::Analysis, entries::Keywords, name::String)::Nothing
    present = filter(key -> haskey(entries, key), [:data, :files, :histogram])
    length(present) > 1 && fail(:invalid_argument, "'", name, "' has both ", present[1], " and ",
                                present[2])
    (isempty(present) || present == [:files] && is_file_list(entries[:files])) && return nothing
    contents = pop!(entries, only(present))
    present == [:histogram] && (contents = Histogram(entries_of(contents, "histogram")))
    source = findfirst(known -> known === contents, analysis.contents)
    if source === nothing
        source, count = name, 1
        while haskey(analysis.contents, source)
            source = "$name $(count += 1)"
        end
        analysis.contents[source] = contents
    end
    entries[:files] = source
    return nothing
end

function add_part!(analysis::Analysis, kind::String, entries::Keywords)::Nothing
    @checked sq_analysis_add(analysis.handle::In, kind::Cstring)
    name = string(get(entries, :name, kind))
    kind == "sample" && take_contents!(analysis, entries, name)
    for side in (:up, :down)
        get(entries, side, nothing) isa Keyed || continue
        entries[side] = entries_of(entries[side], "$side")
        take_contents!(analysis, entries[side], "$name $side")
    end
    return set_key!(analysis, kind, entries)
end

# The short form has a sample for each class in its table.
function add_classes!(analysis::Analysis, entries::Keywords)::Nothing
    take_contents!(analysis, entries, "rows")
    table = get(analysis.contents, "rows", nothing)
    (table === nothing || !haskey(entries, :class) || haskey(entries, :class_names)) &&
        return nothing
    name = string(entries[:class])
    classes = only(named_columns(table, [name]))
    refuse_missing(classes, "column '$name'", 0)
    entries[:class_names] = match_classes(unique(classes)).class_names
    return nothing
end

function Analysis(entries::Keywords)
    analysis = Analysis(Handle(:sq_analysis_destroy), Dict{String,Any}())
    @checked sq_analysis_create(analysis.handle::Out)
    add_classes!(analysis, entries)
    # Samples come first, so that a table which a variation shares is named after its sample.
    for key in sort!(collect(keys(entries)); by=(!=(:sample)))
        value = entries[key]
        parts = value isa Keyed ? (value,) : value
        if parts isa Union{AbstractVector,Tuple} &&
           (key in (:sample, :modifier, :channel) || any(part -> part isa Keyed, parts))
            foreach(part -> add_part!(analysis, "$key", entries_of(part, "a $key")), parts)
        else
            set_key!(analysis, "$key", value)
        end
    end
    return analysis
end
