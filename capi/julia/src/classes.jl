# Classes of any type as the library's class numbers.

is_number(value)::Bool = value isa Real && !(value isa Bool)

function distinct_classes(classes::AbstractVector)::Vector
    distinct = unique(classes)
    ordered = all(class -> applicable(isless, class, first(distinct)), distinct)
    return sort!(distinct; by=ordered ? identity : string)
end

function class_numbers(classes::AbstractVector, names::Vector, row_offset::Int)::Vector{Int32}
    key(class) = is_number(class) ? class : string(class)
    numbers = Dict{Any,Int32}(key(name) => number for (number, name) in enumerate(names))
    return map(enumerate(classes)) do (row, class)
        get(numbers, key(class)) do
            fail(:invalid_data, "classes has ", repr(class), " in row ", row + row_offset,
                 ", which is not one of ", join(names, ", "))
        end
    end
end

# Rewrites `classes` and `class_names`. `ordered_names` is given where the classes must be
# in the order of fractions or yields, which sorting would only guess; empty if unknown.
function number_classes!(keywords::Keywords,
                         ordered_names::Union{Vector{String},Nothing}=nothing)::Keywords
    names = haskey(keywords, :class_names) ? collect(keywords[:class_names]) : nothing
    if haskey(keywords, :classes)
        classes, offset = keywords[:classes], row_offset(keywords)
        classes isa AbstractVector || fail(:wrong_type, "classes must be a vector")
        refuse_missing(classes, "classes", offset)
        if all(is_number, classes) && (names === nothing || !all(is_number, names))
            keywords[:classes] = whole_numbers(classes, "classes", offset)
        else
            names = @something(names, ordered_names, distinct_classes(classes))
            isempty(names) &&
                fail(:invalid_argument, "named classes need class_names, in the order of \
                                         the fractions or yields")
            keywords[:classes] = class_numbers(classes, names, offset)
        end
    end
    names === nothing || (keywords[:class_names] = string.(names))
    return keywords
end
