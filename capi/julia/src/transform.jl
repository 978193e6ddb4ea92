"""
    Transform(n_inputs; options...)
    Transform(table)
    Transform(rule)

A recipe from `n_inputs` columns, such as a classifier's posteriors, to scores. It takes
the options of the topic `transform`. A table records its transform, and a rule inherits
it. `transform(inputs)` gives the scores, and `transform.report` describes the recipe.

```julia
transform = Transform(3; priors=[1, 1, 2], fractions=[0.5, 0.3, 0.2])
partition = fit(Table(transform, posteriors), 4)
predict(partition, transform(new_posteriors))
```
"""
struct Transform
    handle::Handle
    report::Report
end

function Transform(n_inputs::Integer; options...)
    handle = Handle(:sq_transform_destroy)
    with_options(given(options), (:transform,)) do set
        @checked sq_transform_create(n_inputs::Int64, set::In, handle::Out)
    end
    return described_transform(handle)
end

described_transform(handle::Handle)::Transform =
    Transform(handle, new_report(out -> @checked sq_transform_report(handle::In, out::Out)))

function (transform::Transform)(inputs::AbstractVecOrMat; options...)::Matrix{Float64}
    n_scores = transform.report.n_scores
    return map_rows(inputs, "inputs", n_scores, given(options), ()) do matrix, set, scores
        @checked sq_transform_apply(transform.handle::In, matrix::Strided{Float64}, set::In,
                                    scores::Filled)
    end
end

# The matrix that `fill(inputs, options, outputs)` has the library write.
function map_rows(fill::Function, inputs::AbstractVecOrMat, what::String, n_outputs::Int,
                  keywords::Keywords, topics::Topics)::Matrix{Float64}
    matrix = double_matrix(inputs, what, row_offset(keywords))
    outputs = Matrix{Float64}(undef, size(matrix, 1), max(n_outputs, 0))
    with_options(options -> fill(matrix, options, outputs), keywords, topics)
    return outputs
end
