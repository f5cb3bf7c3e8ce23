"""Scripts that time whole calls on a board. boards.py sends timing.py, another, and a call of it.

NAME.ib is a model there, NAME.rows its readings as float32, and NAME.json the same model in floats.
They are apart because an ESP8266 has little RAM to spare for them.
"""
