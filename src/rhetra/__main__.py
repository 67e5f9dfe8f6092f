from rhetra.cli import main

main()
