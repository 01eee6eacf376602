from plaudit.cli.app import main

main()
