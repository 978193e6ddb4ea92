# See shared_rules_test.sh.
using ScoreQuant

function rows_in(path::String, n_columns::Int)::Matrix{Float64}
    return permutedims(reshape(reinterpret(Float64, read(path)), n_columns, :))
end

for job in eachline(stdin)
    action, name, columns, bins, author = split(job)
    n_columns, path = parse(Int, columns), "$name.$author.json"
    if action == "fit"
        rule = fit(rows_in("$name.rows", n_columns), parse(Int, bins)).rule
        save_rule(rule, path)
    else
        rule = load_rule(path)
    end
    probes = rows_in("$name.probes", n_columns)
    labels = predict(rule, action == "load32" ? Float32.(probes) : probes)
    println(name, " ", author, " ", join(labels, " "))
end
