"""Size a model in use case points.

eamodel use-case-points shop.qea --phase 2.0 --hours-per-point 15
eamodel use-case-points --sample --weights karner
"""

from argparse import ArgumentParser, Namespace

from eamodel.commands import _change, _shared


def configure(parser: ArgumentParser) -> None:
    """Add this job's arguments."""
    _shared.add_model(parser)
    _shared.add_package(parser)
    add = parser.add_argument
    add("--phase", help="only the use cases and actors of this phase")
    add("--keyword", help="only those with this keyword")
    add("--no-actors", dest="actors", action="store_false", help="count use cases alone")
    add("--test-cases", action="store_true", help="count test cases as use cases too")
    add(
        "--weights",
        choices=("ea", "karner"),
        default="ea",
        help="weigh a use case by its complexity (the default) or by its scenario steps",
    )
    add("--hours-per-point", type=_change.amount, metavar="N", help="if not the model's own")
    _change.add_rate(parser)
    _shared.add_output(parser)


def run(options: Namespace) -> None:
    """Do the job."""
    from eamodel.analysis.use_case_points import use_case_points

    result = use_case_points(
        _shared.load_model(options),
        package=options.package,
        phase=options.phase,
        keyword=options.keyword,
        actors=options.actors,
        test_cases=options.test_cases,
        weights=options.weights,
        hours_per_point=options.hours_per_point,
        rate=options.rate,
    )
    _shared.deliver(options, result)
