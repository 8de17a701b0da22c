from shoutan.main import main

main()
