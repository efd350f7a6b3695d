"""Koptient and Grabar's (2022) experiments on public data, and the shipped model's held-out figures."""
