"""The front ends that speak in lines: prose for people, JSON for programs."""
