# Julia's arrays as the library's arguments.

has_strides(::AbstractArray)::Bool = false
has_strides(::StridedArray)::Bool = true
has_strides(array::Union{Adjoint,Transpose,PermutedDimsArray})::Bool =
    has_strides(parent(array))

passes_as(::Type{T}, array::AbstractArray) where {T} =
    eltype(array) === T && has_strides(array)

function refuse_missing(array::AbstractVecOrMat, what::String, row_offset::Integer)::Nothing
    Base.require_one_based_indexing(array)
    Missing <: eltype(array) || return nothing
    for row in axes(array, 1), column in axes(array, 2)
        ismissing(array[row, column]) || continue
        place = array isa AbstractMatrix ? ", column $column" : ""
        fail(:invalid_data, what, " has a missing value in row ", row + row_offset, place)
    end
    return nothing
end

# The array itself where the library can read it in place, and otherwise a copy.
function double_matrix(array::AbstractVecOrMat, what::String, row_offset::Integer=0)
    refuse_missing(array, what, row_offset)
    return passes_as(Float64, array) ? array : Array{Float64}(array)
end

function check_length(values::AbstractVector, count::Integer, what::String)::Nothing
    length(values) == count ||
        fail(:invalid_argument, what, " has ", length(values), " values but needs ", count)
    return nothing
end

# For arrays whose length the library takes on trust.
function double_vector(values::AbstractVector, count::Integer, what::String,
                       row_offset::Integer=0)::Vector{Float64}
    check_length(values, count, what)
    refuse_missing(values, what, row_offset)
    return values
end

double_vector(values, ::Integer, what::String, ::Integer=0) =
    fail(:wrong_type, what, " must be a vector, not ", summary(values))

double_vector(::Nothing, ::Integer, ::String, ::Integer=0)::Ptr{Float64} = C_NULL

function whole_numbers(values::AbstractVector, what::String,
                       row_offset::Integer=0)::Vector{Int32}
    refuse_missing(values, what, row_offset)
    row = findfirst(values) do value
        !(value isa Real && isinteger(value) && typemin(Int32) <= value <= typemax(Int32))
    end
    row === nothing ||
        fail(:invalid_data, what, " has ", repr(values[row]), " in row ", row + row_offset,
             ", which is not a whole number of 32 bits")
    return values
end

# The labels, and the number of bins, which is the largest label unless it is given.
function labels_and_count(labels::AbstractVector, n_bins::Union{Integer,Nothing},
                          what::String="labels")::Tuple{Vector{Int32},Int32}
    bins = whole_numbers(labels, what)
    return bins, something(n_bins, maximum(bins; init=Int32(1)))
end
