from seren.cli import main

main()
