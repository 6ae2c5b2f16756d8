from axiolens.cli import main

main()
